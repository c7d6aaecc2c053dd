"""Text utilities that need no syntax tree: tokens, blocks, layout, subtokens, validity and files."""
