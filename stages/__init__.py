"""One plain function per pipeline stage: files in, files out."""
