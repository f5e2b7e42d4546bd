# Guragain et al. (2026), table 5: both backbones fully fine-tuned on GameTox alone. It needs a GPU, and its
# bundle is 1.8 GB. Add the output of `chatref augment` to `sources` for the paper's augmented training set,
# and set engine.lim.rules to `paper` for its mediator.
name: paper
seed: 42
members:
  - name: xlm-roberta
    backbone: FacebookAI/xlm-roberta-base
    multilingual: true
    epochs: 5
    learning_rate: 2.0e-5
    weight_decay: 0.01
    focal_gamma: 2
    batch_size: 32
    max_tokens: 64
    sources: [{name: gametox, merge: false}]
  - name: deberta
    backbone: microsoft/deberta-v3-base  # Stored in float16; every backbone is loaded as float32.
    multilingual: false
    all_languages: true
    epochs: 5
    learning_rate: 1.0e-5
    warmup: 0.1
    weight_decay: 0.01
    focal_gamma: 2
    batch_size: 32
    max_tokens: 64
    sources: [{name: gametox, merge: false}]
scout:
  sources: [{name: gametox}]
calibration: [{name: gametox}]
