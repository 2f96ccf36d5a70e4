"""Claims about finite models: the values of the words, the cases, and what happens in each."""
