elements += files('infer.cpp', 'inferrer.cpp', 'results.cpp')
