# Chatref's defaults. To change one, put the same key in a file of your own, and name that file with
# `chatref --config FILE` or the CHATREF_CONFIG variable. Secrets never go here: DISCORD_TOKEN and
# ANTHROPIC_API_KEY come from the environment.

# The folder for the database, built models and retrained bundles. Empty: your user's data folder
# (~/.local/share/chatref on Linux). The CHATREF_DATA variable overrides it.
data_dir: ""

engine:
  # full: both transformers. lite: the linear model and the rules alone; it never times anyone out.
  profile: full
  # A bundle folder to use in place of the shipped one.
  model: null
  # auto takes CUDA, then Apple MPS, then the CPU. Or: cuda, mps, cpu.
  device: auto
  # auto takes quantised ONNX models on the CPU and torch on a GPU. Or: onnx, torch.
  runtime: auto
  # CPU threads for the transformers. 0: one for each core.
  threads: 0
  # How many texts' model scores are remembered.
  cache_size: 50000
  # A folder with more game packs (games/*.yml) or languages (profanity/*.yml).
  lexicons: null
  # The address of a `chatref serve` service. When set, the bot loads no transformer itself.
  # Its bearer token comes from the CHATREF_ENGINE_TOKEN variable.
  url: null
  # Seconds to wait for that service before `lite` judges the message.
  url_timeout: 10
  # The Linguistically-Informed Mediator. The figures are those of the paper's table 6.
  lim:
    # default: safe for a server. paper: the paper's own rules, for comparison only.
    rules: default
    # Exact-match memory: the text was seen this often, with this share of one label.
    memory_min_count: 2
    memory_majority: 0.6
    # A word points to a severe class when this share of its messages had that class, it was seen
    # this often, and the share is this many times the class's base rate.
    unigram_precision: 0.8
    unigram_min_support: 5
    unigram_min_ratio: 5
    # A mined word counts as profanity when this share of its messages was toxic.
    profanity_precision: 0.8

# Claude reviews unsure severe verdicts in the guilds that switch it on. It needs ANTHROPIC_API_KEY,
# and sends the message's text, without names or ids, to Anthropic.
second_opinion:
  model: claude-haiku-4-5
  # Seconds to wait before the local verdict stands.
  deadline: 8
  # The most requests in one UTC day, over all guilds.
  daily_budget: 500
  # How many answers are remembered.
  cache_size: 5000

# What happens to a flagged message. Each guild starts from this ladder and can edit its own with
# `/chatref policy`. A step is `none`, or some of these with commas between:
#   review   put the case in the moderators' queue     delete   delete the message
#   warn     warn the member by DM                     page     mention the moderator roles
#   timeout 10m, timeout 1h, timeout 7d (28d at most)  kick, ban
# `unsure` is for verdicts that deserve a look, and cannot punish. `sure` lists the first offence,
# the second and so on; its last step repeats. A verdict between the two, and every verdict of the
# lite profile, gets at most delete and review.
ladder:
  # Days for which a strike counts towards the next step.
  strike_days: 30
  # Ask for review when a member insults the same person this often within those days. 0: never.
  repeated_insults: 5
  # false: a kick or ban is only proposed, and waits for a moderator's click.
  automatic_removal: false
  insult:
    unsure: none
    sure: [none]
  offensive:
    unsure: none
    sure: [none]
  hate:
    unsure: review
    sure:
      - delete, warn
      - delete, timeout 1h
      - delete, timeout 24h
  threat:
    unsure: review
    sure:
      - delete, timeout 1h, page
      - delete, timeout 24h, page
      - delete, timeout 24h, page, ban
  extremism:
    unsure: review
    sure:
      - delete, timeout 24h, page
      - delete, timeout 24h, page, ban

bot:
  # Empty: SQLite, in the data folder. Or a URL such as postgresql+asyncpg://chatref@host/chatref,
  # with the password in the PGPASSWORD variable.
  database_url: ""
  # Days for which a case keeps its messages, their context and its appeal's statement.
  retention_days: 90
  # Days for which moderators' decisions are kept, with their text, as labels and precedents.
  label_retention_days: 365
  # Days between leaving a guild and erasing its data. Inviting the bot back in time keeps it.
  leave_grace_days: 14
  # Days after which an unsure case that nobody looked at leaves the queue.
  review_days: 7
  # One member's messages within this many seconds are one incident: one case, one strike.
  incident_seconds: 60
  # Automatic timeouts, kicks and bans in one guild in a minute. The rest wait for a moderator.
  punishments_per_minute: 10
  # Automatic DMs for one guild in a minute. Discord restricts bots that open many at once.
  notices_per_minute: 30
  # Messages that one member can report in an hour.
  reports_per_hour: 10
  # Messages that the engine is given at once.
  batch_size: 32
  # Messages that may wait for the engine. Past this, `lite` judges those of the busiest guild.
  queue_size: 500
  # Messages that may wait for `lite`. Past this, the busiest guild's are skipped, and its
  # moderators are told.
  overflow_size: 20000
  # Seconds for which a shutdown waits for the queue. Stored cases are finished after the restart.
  drain_seconds: 20
  # For `chatref run`: the number of shards over all processes, and those that this process runs,
  # such as [0, 1]. null: as many as Discord advises, all of them here.
  shard_count: null
  shard_ids: null

# Learning from moderators' decisions, and from the CSV files in the data folder's labels/.
retraining:
  # A cron line, in UTC. A run that was missed is made up for, once. null: only `chatref retrain`.
  schedule: "0 4 * * sun"
  # A scheduled round trains only when this many labels are new since the last one that trained.
  min_new_labels: 200
  # automatic: a candidate that passes the gate goes live. approved: it waits for the bot's owner.
  promotion: automatic
  # Discord's Developer Policy forbids training models on message content without Discord's express
  # permission. Set this to true only if Discord has given it to you. Until then, moderators' decisions
  # are not trained on.
  discord_permission: false
  # The ids of the guilds whose moderators' decisions count.
  guilds: []
  # The largest share of the Discord labels that one guild, and one moderator, may give.
  guild_share: 0.5
  moderator_share: 0.5
  # Those caps never leave a guild or a moderator with fewer labels than this.
  uncapped_labels: 200
  # Promoted bundles that are kept for rolling back, with the live one. The base bundle always stays.
  keep_bundles: 3
  # A round's effort: passes over the labels, and base rows replayed in each pass for each label.
  epochs: 3
  replay: 2

# /health and /metrics over HTTP, with no password. They need: pip install '.[metrics]'
monitoring:
  host: 127.0.0.1
  # null: off.
  port: null
