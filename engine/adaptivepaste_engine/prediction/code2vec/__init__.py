"""code2vec (Alon et al., 2019): predicts the name of a function from paths in its syntax tree."""
