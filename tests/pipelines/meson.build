if has_python and find_program('gst-launch-1.0', required: wanted).found()
  test('pipelines', python, args: files('footage_test.py'), env: plugin_test_env, depends: plugin, timeout: 300)
endif
