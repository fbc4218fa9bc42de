elements += files('motion.cpp')
