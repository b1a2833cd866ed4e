belay_add_python_benchmark(hcom_fusion hcom_fusion.py --tf belay run -n 2 --)
belay_add_python_benchmark(distributed against_gloo.py belay run -n 2 --)
