# Three judges, by majority. `--data` is a table with text, label and optionally context.
# The settings suit one CPU core; the paper's are in the comments. See docs/reclaimed-language.md.
kind: reclaim
system: vote
seed: 0

tfidf:
  features: 6000
  c: 1

setfit:
  backbone: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  epochs: 2              # paper: 10
  pairs: 160             # drawn afresh in each epoch, half within a label and half across
  batch_size: 8
  learning_rate: 1.0e-4  # with every layer, use 2.0e-5
  top_layers: 4          # paper: null, which trains every layer

encoder:
  backbone: FacebookAI/xlm-roberta-base
  epochs: 3              # paper: 4
  batch_size: 8
  learning_rate: 2.0e-4  # paper: 1.03e-5
  weight_decay: 0.06
  max_tokens: 128
  top_layers: 2          # paper: null
  majority_ratio: 2      # rows of the commoner label for each of the rarer; paper: null, which keeps all
