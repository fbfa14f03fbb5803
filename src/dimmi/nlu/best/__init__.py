"""`--effort best`: a larger encoder, tuned to one bot."""
