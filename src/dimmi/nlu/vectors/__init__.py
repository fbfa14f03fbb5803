"""Static word vectors: training GloVe, text files of vectors, and the analogy test."""
