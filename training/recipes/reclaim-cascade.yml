# A LoRA encoder, corrected by an LLM where it is unsure. `--data` is a table with text, label and optionally
# context. The settings suit one CPU core; the paper's are in the comments. See docs/reclaimed-language.md.
kind: reclaim
system: cascade
seed: 0

encoder:
  backbone: FacebookAI/roberta-base  # paper: microsoft/deberta-v3-base
  epochs: 4              # paper: 10
  batch_size: 8          # paper: 16
  learning_rate: 1.0e-3
  weight_decay: 0.01
  top_layers: 4          # paper: null, which adapts every layer
  lora: {rank: 8, alpha: 16, dropout: 0.1}
  majority_ratio: 2      # rows of the commoner label for each of the rarer

confidence: 0.9          # below this, scoring sends the row to the LLM
llm: claude-haiku-4-5    # needs ANTHROPIC_API_KEY; without it, or with null, only the encoder is scored
protect_neutral: true    # label 1 is "not an attack"; false where it is "reclaimed" only, as in the paper
