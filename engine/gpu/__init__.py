"""Games and search on memory that torch owns: a GPU's, or to the same effect the CPU's."""
