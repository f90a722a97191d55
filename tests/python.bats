# Python's frames, in Debian's own build and in each that tests/python/fetch has put into PYTHONS.
# shellcheck disable=SC2317,SC2030,SC2031  # each_python calls the checks, and sets $python for them
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"

SPLIT=$(realpath "$PROJECT/tests/python/split.py")
MAIN='^python3;_start;__libc_start_main[^;]*;[^;]+;py::<module>;'

# each_python FUNCTION: calls it with $python and $minor set.
each_python() {
	[[ -x /usr/bin/python3 ]] || skip "no python3"
	export PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$PWD
	for python in /usr/bin/python3 "${PYTHONS:-none}"/*/bin/python3; do
		[[ -x $python ]] || continue
		minor=$("$python" -c 'import sys; print(sys.version_info[1])')
		echo "$python, which is 3.$minor"
		"$1"
	done
}

headers() {
	"$python" -c 'import sysconfig; print(sysconfig.get_path("include"))'
}

# runs MODE PATH: that path leads to the two functions.
runs() {
	sample "$python" "$SPLIT" "$1"
	splits "$2" "py::heavy;" "py::light;" "py::burn;"
}

@test "the offsets are those of each version's own headers" {
	check() {
		local frame=_PyInterpreterFrame threads=threads.head current=current_frame code=f_executable place=instr_ptr mark=owner
		local previous=previous name=co_qualname table=co_linetable
		((minor > 12)) || current=cframe code=f_code place=prev_instr
		((minor > 11)) || mark=is_entry
		((minor > 10)) || frame=PyFrameObject threads=tstate_head current=frame place=f_lasti previous=f_back name=co_name
		((minor > 9)) || table=co_lnotab
		local members=("first_interpreter _PyRuntimeState interpreters.head" "next_interpreter PyInterpreterState next"
			"first_thread PyInterpreterState $threads" "next_thread PyThreadState next" "thread_id PyThreadState thread_id"
			"current PyThreadState $current" "frame_previous $frame $previous" "frame_code $frame $code"
			"frame_instruction $frame $place" "code_name PyCodeObject $name" "code_file PyCodeObject co_filename"
			"code_lines PyCodeObject $table" "code_first_line PyCodeObject co_firstlineno")
		((minor < 11)) || members+=("frame_mark $frame $mark" "code_instructions PyCodeObject co_code_adaptive")
		((minor < 11 || minor > 12)) || members+=("cframe_current _PyCFrame current_frame" "cframe_previous _PyCFrame previous")
		{
			printf '#include <%s.h>\n' Python stddef frameobject internal/pycore_{runtime,interp}
			((minor < 11)) || echo "#include <internal/pycore_$( ((minor < 14)) && echo frame || echo interpframe_structs).h>"
			printf '%s\n' 'int main(void) { printf("ascii_header=%zu\nwide_header=%zu\n", sizeof(PyASCIIObject), sizeof(PyCompactUnicodeObject));'
			printf '%s\n' "${members[@]}" | awk '{ printf "printf(\"%s=%%zu\\n\", offsetof(%s, %s));\n", $1, $2, $3 }'
			echo '}'
		} | gcc -DPy_BUILD_CORE -I"$(headers)" -I"$(headers)/internal" -xc -o layout -
		pylayout "$(realpath "$python")" >ours
		diff <(./layout | grep -v '=0$' | sort) <(grep -v '=0$' ours | sort)
	}
	each_python check
}

@test "every instruction of a large module has the line that Python gives it" {
	check() {
		"$python" "$PROJECT/tests/python/lines.py" >expected
		has_lines expected 100
		pylines "$minor" <tables | diff expected -
	}
	each_python check
}

@test "functions have their exact path: plain, in classes, generators and coroutines" {
	need_probe
	check() {
		runs plain "${MAIN}py::plain;"
		between 98 "$whole" 100
		runs classes "${MAIN}py::classes;py::(Größe.)?__init__;py::plain;"
		runs generators "${MAIN}py::generators;py::relay;py::produce;"
		runs coroutines "${MAIN}py::coroutines;py::run;.*;py::outer;py::inner;"
	}
	each_python check
}

@test "each thread and each process has its own frames" {
	need_probe
	check() {
		runs threads ';py::(Thread.)?_bootstrap;py::(Thread.)?_bootstrap_inner;py::(Thread.)?run;'
		runs fork "${MAIN}py::fork;py::at_once;.*;py::(BaseProcess.)?run;"
		runs spawn ';py::spawn_main;.*;py::(BaseProcess.)?run;'
	}
	each_python check
}

@test "deep recursion keeps all of Python's frames, and reused code objects their own names" {
	need_probe
	check() {
		# Before 3.11 each takes native frames too, which may be more than a sample copies.
		runs recursion "($MAIN$( ((minor > 10)) || echo '|^python3;\[truncated\];py::<module>;'))py::recursion;(py::descend;){901}py::plain;"
		sample "$python" "$SPLIT" generated
		preport --json --sort symbol --focus py::burn | jq -c 'select(.symbol | startswith("py::made"))' >made
		holds made 'length == 20 and all(.total_pct > 3 and .total_pct < 7)'
	}
	each_python check
}

@test "a C extension stands under its caller, without the GIL too, and under it what it calls" {
	need_probe
	check() {
		gcc -O2 -shared -fPIC -I"$(headers)" -o split_extension.so "$PROJECT/tests/python/extension.c"
		runs extension "${MAIN}py::extension;extension_call;py::plain;"
		between 97 "$(share_of 'py::(Thread.)?run;py::(extension.<locals>.)?native;extension_spin;' extension_spin)" 100
		between 45 "$(share_of extension_spin 'extension_spin|py::burn')" 55
	}
	each_python check
}

@test "a Python that is already running is understood, also in a container and in libpython" {
	need_probe
	check() {
		start "$python" "$SPLIT" forever 40 >said
		await has_lines said 1
		sample -p $! --duration 0.8
		teardown
		rm said
		splits "${MAIN}py::forever;py::plain;" "py::heavy;" "py::light;" "py::burn;"
	}
	each_python check
	sample unshare -mpf --mount-proc /usr/bin/python3 "$SPLIT" plain
	splits "${MAIN}py::plain;" "py::heavy;" "py::light;" "py::burn;"
	# shellcheck disable=SC2046  # they are words
	gcc -xc -o embedder - $(/usr/bin/python3-config --embed --includes --ldflags) \
		<<<$'#include <Python.h>\nint main(int count, char **words) { return Py_BytesMain(count, words); }'
	PYTHONHOME=/usr sample ./embedder "$SPLIT" plain
	splits '^embedder;_start;.*;py::<module>;py::plain;' "py::heavy;" "py::light;" "py::burn;"
}

@test "the other tools work on Python's frames: categories, lines, filters, diffs, pprof and waits" {
	need_probe
	python=/usr/bin/python3
	runs plain "${MAIN}py::plain;"
	line=$(grep -n 'the hot line' "$SPLIT" | cut -d: -f1) first=$(grep -n '^def burn' "$SPLIT" | cut -d: -f1)
	preport --json --no-children --sort category >categories
	holds categories 'INDEX(.category) | .python.self_pct > 10 and .interpreter.self_pct > 5'
	same "$(rows symbol preport --no-children --focus py::light | grep -m1 py::)" "py::burn $SPLIT:$first"
	contains "$(rows srcline preport --no-children --sort srcline)" "split.py:$line"
	pannotate --source --json burn >lines
	holds lines "max_by(.self_pct) | .line == $line and .self_pct > 90 and (.source | test(\"the hot line\"))"
	lacks "$(stacks --focus py::burn)" _PyEval_EvalFrameDefault
	between 30 "$(share_of 'py::burn;_PyEval_EvalFrameDefault;' 'py::burn;' --interpreter-frames)" 100
	pexport --pprof -o cpu.pb.gz
	diff <(stacks --focus py::light) <(stacks -i cpu.pb.gz --focus py::light)
	contains "$(rows category preport -i cpu.pb.gz --sort category)" python
	# An edit moves every function.
	mv perf.data before.data
	{ echo && cat "$SPLIT"; } >moved.py && cp "$SPLIT" same.py
	sample -o before.data $python same.py plain && cp moved.py same.py && sample $python same.py plain
	preport --json --children --diff before.data >changes
	holds changes 'map(select(.symbol | startswith("py::heavy"))) | length == 1 and .[0].base_pct > 50 and (.[0].change_pct | fabs) < 10'
	precord -q --off-cpu $python -c $'import time\ndef nap(): time.sleep(0.2)\ntime.sleep(0.15); nap()'
	between 40 "$(share_of 'py::<module>;py::nap;.*nanosleep')" 70
	contains "$(preport --live --no-header -- $python "$SPLIT" plain)" "py::burn"
}

@test "perf reads a recording that has Python's frames" {
	need_probe
	need_perf
	sample /usr/bin/python3 "$SPLIT" plain
	same "$(perf script -G | wc -l)" "$(pexport --csv --no-header | wc -l)"
	contains "$(perf report --stdio)" Py_BytesMain
}

@test "without BPF the native stacks come with one line on why, and -X perf names the functions" {
	need_probe
	unprivileged=(setpriv --bounding-set '-bpf,-sys_admin' precord -g -e cpu-clock)
	check() {
		"${unprivileged[@]}" "$python" "$SPLIT" plain 100 2>told
		same "$(grep -c 'Python functions are missing: .*CAP_BPF.*run as root' told)" 1
		between 90 "$(share_of '^python3;_start;.*;_PyEval_EvalFrameDefault' _PyEval_)" 100
		((minor >= 12)) || return 0
		"${unprivileged[@]}" "$python" -X perf "$SPLIT" plain 2>told
		splits '^python3;_start;.*;py::plain:[^;]+;' 'py::heavy:[^;]+;' 'py::light:[^;]+;' 'py::burn:'
		rm "/tmp/perf-$(rows pid preport --sort pid).map"
		sample "$python" -X perf "$SPLIT" plain
		splits "${MAIN}py::plain;" "py::heavy;" "py::light;" "py::burn;"
		rm "/tmp/perf-$(rows pid preport --sort pid).map"
	}
	each_python check
}

@test "a version that is not known is named, and not guessed at" {
	need_probe
	gcc -xc -rdynamic -o python3.99 - <<<'const unsigned long Py_Version = 0x036300f0; char _PyRuntime[999], PyCode_Type[9];
		void _PyEval_EvalFrameDefault(void) { for (volatile long i = 0; i < 5e7; i++); }
		int main(void) { _PyEval_EvalFrameDefault(); }'
	sample ./python3.99
	contains "$(<told)" "$PWD/python3.99 is Python 3.99, and only 3.9 to 3.14"
	between 90 "$(share_of ';main;_PyEval_EvalFrameDefault;')" 100
}
