/* The order in which the sampler calls its collectors. */
#include "unit.h"

#include "base/buf.h"
#include "collect/sampler.h"

struct fake {
	struct collector collector;
	struct buf *calls;
	char name;
	bool refuses;
	int tends_until_last;
};

static void note(struct fake *fake, const char *call)
{
	buf_printf(fake->calls, "%s%c ", call, fake->name);
}

static bool start(void *self, struct error *error)
{
	note(self, "start");
	return !((struct fake *)self)->refuses || fail(error, "refused");
}

static enum tend_outcome tend(void *self, struct error *error)
{
	(void)error;
	note(self, "tend");
	return --((struct fake *)self)->tends_until_last ? TEND_GO_ON : TEND_LAST;
}

static bool fill(void *self, const struct sample_in_hand *sample, struct error *error)
{
	(void)error;
	note(self, sample->last ? "last" : sample->before ? "fill" : "first");
	return true;
}

static void stop(void *self)
{
	note(self, "stop");
}

TEST(collectors_run_in_order_and_one_that_refuses_is_left_out)
{
	static const enum step_kind steps[] = { STEP_FIRST, STEP_INTERVAL, STEP_INTERVAL,
						STEP_END };
	const struct sampler_pace pace = { .unpaced = true };
	struct sampler *sampler = sampler_new(&pace);
	struct fake fakes[] = { { .name = 'A', .tends_until_last = 2 },
				{ .name = 'B', .refuses = true },
				{ .name = 'C' } };
	struct buf calls = { 0 };
	struct error error;

	for (struct fake *fake = fakes; fake < fakes + ARRAY_LEN(fakes); fake++) {
		fake->calls = &calls;
		fake->collector = (struct collector){
			.self = fake, .start = start, .tend = tend, .fill = fill, .stop = stop
		};
		assert_int_equal(sampler_add(sampler, &fake->collector, &error), !fake->refuses);
	}
	for (size_t i = 0; i < ARRAY_LEN(steps); i++)
		assert_int_equal(sampler_next(sampler, &error).kind, steps[i]);
	sampler_free(sampler);
	assert_string_equal(buf_string(&calls), "startA startB startC firstA firstC "
						"tendA tendC fillA fillC "
						"tendA tendC lastA lastC stopC stopA ");
	buf_free(&calls);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(collectors_run_in_order_and_one_that_refuses_is_left_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
