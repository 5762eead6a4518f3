"""One file for each revision, named NNNN_what_it_adds.py. The highest number is the head."""
