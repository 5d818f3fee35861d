"""Card and deck files, and the compiler from printed text to bytecode."""
