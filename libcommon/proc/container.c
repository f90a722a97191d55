#include "proc/container.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/scan.h"
#include "base/strings.h"

#define HEX "0123456789abcdef"
#define ID_DIGITS 64
#define SHORT_ID_DIGITS 12
#define LEAST_TYPED_DIGITS 6
#define UID_LENGTH 36

/* With systemd it is PREFIX-ID.scope, and without, the id alone under the runtime's folder. */
static bool is_container(const char *part, const char *parent, struct container *container)
{
	static const struct {
		const char *prefix;
		enum runtime runtime;
	} forms[] = {
		{ "docker-", RUNTIME_DOCKER },	    { "libpod-conmon-", RUNTIME_PODMAN },
		{ "libpod-", RUNTIME_PODMAN },	    { "cri-containerd-", RUNTIME_CONTAINERD },
		{ "nerdctl-", RUNTIME_CONTAINERD }, { "crio-conmon-", RUNTIME_CRIO },
		{ "crio-", RUNTIME_CRIO },
	};
	const char *colon = strrchr(part, ':'); /* SLICE:cri-containerd:ID */
	const char *id = colon ? colon + 1 : part;
	enum runtime runtime = strcmp(parent, "docker") == 0 ? RUNTIME_DOCKER : RUNTIME_CONTAINERD;

	if (strstr(parent, "pod"))
		runtime = RUNTIME_KUBERNETES;
	for (size_t i = 0; id == part && i < ARRAY_LEN(forms); i++)
		if (scan_prefix(&id, forms[i].prefix))
			runtime = forms[i].runtime;
	if (strspn(id, HEX) != ID_DIGITS || (id[ID_DIGITS] && id[ID_DIGITS] != '.'))
		return false;
	container->runtime = runtime;
	snprintf(container->id, sizeof(container->id), "%.*s", ID_DIGITS, id);
	return true;
}

/* podUID, or kubepods-CLASS-podUID.slice with underscores for its dashes. That of a static pod has
 * none. */
static bool is_pod(const char *part, struct container *container)
{
	const char *last = strstr(part, "kubepods") ? strrchr(part, '-') : NULL;
	const char *uid = last ? last + 1 : part;
	size_t length = scan_prefix(&uid, "pod") ? strspn(uid, HEX "-_") : 0;

	if (length != UID_LENGTH && length != UID_LENGTH - 4)
		return false;
	container->runtime = RUNTIME_POD;
	snprintf(container->id, sizeof(container->id), "%.*s", (int)length, uid);
	for (char *p = container->id; (p = strchr(p, '_'));)
		*p = '-';
	return true;
}

bool container_in_path(const char *path, struct container *container)
{
	string_list parts = string_list_split(path, "/");
	const char *user = strstr(path, "/user-");
	bool found = false;

	for (size_t i = parts.count; !found && i-- > 1;)
		found = is_container(parts.items[i], parts.items[i - 1], container) ||
			is_pod(parts.items[i], container);
	container->uid = user && scan_prefix(&user, "/user-") ? scan_number(&user) : GAP;
	string_list_free(&parts);
	return found;
}

/* systemd writes a dash within a name as \x2d. */
static char *unescape_unit(const char *unit)
{
	struct buf name = { 0 };

	for (const char *p = unit; *p; p++) {
		bool escaped = strncmp(p, "\\x", 2) == 0 && strspn(p + 2, HEX) >= 2;
		long code = escaped ? strtol((char[]){ p[2], p[3], '\0' }, NULL, 16) : 0;

		buf_putc(&name, (char)(code ? code : *p));
		p += code ? 3 : 0;
	}
	return buf_string(&name);
}

/* A slice names only itself, since what is below it is a unit of its own. */
static char *unit_in_path(const char *path)
{
	static const char *const kinds[] = { ".service", ".scope", ".socket", ".mount", ".swap" };
	string_list parts = string_list_split(path, "/");
	char *name = NULL;

	for (size_t i = parts.count; !name && i--;) {
		const char *part = parts.items[i];
		bool is_unit = i + 1 == parts.count && string_ends_with(part, ".slice");

		for (size_t kind = 0; kind < ARRAY_LEN(kinds); kind++)
			is_unit |= string_ends_with(part, kinds[kind]);
		if (is_unit || scan_prefix(&part, "lxc.payload."))
			name = unescape_unit(part);
	}
	string_list_free(&parts);
	return name;
}

char *cgroup_short_name(const char *path, container_namer *namer, int root)
{
	static const char *const runtimes[] = {
		[RUNTIME_DOCKER] = "docker",	     [RUNTIME_PODMAN] = "podman",
		[RUNTIME_CONTAINERD] = "containerd", [RUNTIME_CRIO] = "crio",
		[RUNTIME_KUBERNETES] = "k8s",	     [RUNTIME_POD] = "pod",
	};
	struct container container;

	if (!container_in_path(path, &container))
		return unit_in_path(path);

	char *name = namer ? namer(root, &container) : NULL;

	return name ? name
		    : mem_format("%s:%.*s", runtimes[container.runtime],
				 container.runtime == RUNTIME_POD ? 8 : SHORT_ID_DIGITS,
				 container.id);
}

bool cgroup_answers_to(const char *path, const char *short_name, const char *typed)
{
	size_t length = strlen(typed);
	struct container container;

	if (!short_name || !length)
		return false;
	for (const char *p = short_name; *p; p += strcspn(p, "/"), p += *p == '/') {
		const char *rest = p + (strncmp(p, typed, length) == 0 ? length : 0);

		if (rest > p && (!*rest || *rest == '/' || strcmp(rest, ".service") == 0))
			return true;
	}
	return length >= LEAST_TYPED_DIGITS && !typed[strspn(typed, HEX)] &&
	       container_in_path(path, &container) && strncmp(container.id, typed, length) == 0;
}
