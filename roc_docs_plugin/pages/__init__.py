"""Read the pages: their blocks, references and claims."""
