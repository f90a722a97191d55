/* The module split_extension: spin(seconds) works without the GIL, and call(function) calls back.
 */
#include <Python.h>
#include <time.h>

static volatile unsigned long sink;

static double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static PyObject *extension_spin(PyObject *module, PyObject *seconds)
{
	double end = cpu_seconds() + PyFloat_AsDouble(seconds);
	PyThreadState *state = PyEval_SaveThread();

	(void)module;
	while (cpu_seconds() < end)
		for (int i = 0; i < 100000; i++)
			sink++;
	PyEval_RestoreThread(state);
	Py_RETURN_NONE;
}

static PyObject *extension_call(PyObject *module, PyObject *function)
{
	PyObject *result = PyObject_CallNoArgs(function);

	(void)module;
	sink++;
	return result;
}

static PyMethodDef methods[] = { { "spin", extension_spin, METH_O, NULL },
				 { "call", extension_call, METH_O, NULL },
				 { 0 } };
static PyModuleDef definition = { PyModuleDef_HEAD_INIT, .m_name = "split_extension",
				  .m_methods = methods };

PyMODINIT_FUNC PyInit_split_extension(void)
{
	return PyModule_Create(&definition);
}
