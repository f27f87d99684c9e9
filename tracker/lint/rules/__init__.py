"""Each rule is a generator of findings. Those in ``page`` read one page; those in ``tree`` look beyond."""
