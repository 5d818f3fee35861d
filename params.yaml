# Every setting of the pipeline. `dvc repro` reruns the stages that read a changed one.

game: loveca                      # loveca, breakthrough-4 to -8, connect-four, minihack, gym-ID or FILE.py
method: alpha                     # alpha (AlphaZero), mu (MuZero), or remdm for minihack
history: 1                        # frames that a network sees, in board games and Gym
discount: 1.0                     # what a reward is worth one step later
seed: 1                           # every deal and every weight follows from it
threads: 0                        # for playing; 0 is all cores. Changes no result, so it reruns nothing
device: cpu                       # cpu, or cuda for self-play, training and the arena
scheduler: ''                     # a Dask scheduler, such as tcp://10.0.0.1:8786, for self-play and the arena
start: null                       # a folder with the weights that generation 0 starts from
cards: [data/demo/cards.json]     # card lists; later ones add to earlier ones
decks: data/demo/decks            # a folder; self-play covers every pairing of its decks

# The size of the network.
network:
  embedding: 32                   # numbers that describe one card
  width: 256                      # units in each hidden layer
  depth: 3                        # hidden layers
  value_support: 0                # the value is a distribution over -s to s; 0 is a plain number
  repr_shape: [128]               # mu only: the hidden state
  reward_support: 0               # mu only: like value_support, for rewards

# The newest model plays itself.
selfplay:
  games: 2048                     # games in each generation
  warm_up: 1                      # generations over which their number grows to that
  mutated_decks: 0.5              # loveca only: changed copies of the decks, for each of them
  random_decks: 0.03              # loveca only: random legal decks, for each of the decks
  evaluators: 0                   # threads, each with its own batches; 0 follows `threads`
  generators: 256                 # games side by side on each, and in each Parquet file
  batch_size: 256                 # most positions in one call of the network
  search: gumbel                  # gumbel or puct
  sims: 16                        # simulations for each choice
  int8: true                      # alpha on a CPU only: run the network in 8-bit integers
  neural_weight: 1.0              # a leaf's value: 1 the network's, 0 the heuristic's
  c_init: 1.25                    # puct only: weight of exploration
  c_base: 19652.0                 # puct only: visits over which that weight grows
  dirichlet_alpha: 0.3            # puct only: concentration of the noise at the root
  dirichlet_fraction: 0.25        # puct only: share of the prior given to noise
  temperature: 1.0                # puct only: 0 plays the most visited action, 1 draws by visits

# Training goes on from the newest weights.
train:
  window: 1                       # generations of games to learn from
  epochs: 1.0                     # passes over the window
  batch_size: 512                 # positions in each step
  learning_rate: 0.003            # the optimiser's step size
  weight_decay: 0.03              # pull of the weights towards zero
  validation_share: 0.02          # share of the games that is never trained on
  search_value_share: 0.0         # alpha only: 1 learns the search's value, 0 the outcome
  td_lambda: 0.85                 # alpha only: below 1, later search values stand in for the outcome
  mixed_precision: true           # bfloat16 on a CPU that has it; a GPU always uses it
  unroll_steps: 5                 # mu only: steps imagined from each position
  td_steps: 10                    # mu only: rewards counted before the search's value stands in
  threads: 2                      # torch's threads; their number changes the weights

# The weights become an ONNX model.
export:
  tolerance: 0.001                # largest difference allowed between ONNX and torch

# The new model meets the champion, then fixed agents.
arena:
  sims: 16                        # simulations for each choice
  max_pairs: 512                  # most deals against the champion, each played from both seats
  elo0: 0.0                       # the sequential test keeps the champion at this Elo gain
  elo1: 35.0                      # and replaces it at this one
  alpha: 0.05                     # chance of replacing wrongly
  beta: 0.05                      # chance of keeping wrongly
  opponents: [random, heuristic]  # fixed agents that rate each generation
  rating_games: 400               # games against each of them; an even number
  saved_games: 2                  # loveca only: games kept of each match, for `penlight replay`

# Self-play is timed part by part.
profile:
  games: 128                      # games to time

# The searches with no network, in the arena and in `penlight match`.
policies:
  flat:                           # Flat Monte Carlo.
    playouts: 200                 # for each choice
  flat_ucb:                       # Flat UCB.
    playouts: 200                 # for each choice
    ucb_weight: 0.4               # weight of exploration
  uct:                            # UCT.
    playouts: 200                 # for each choice
    uct_weight: 0.4               # weight of exploration
  rave:                           # UCT with all moves as first.
    playouts: 200                 # for each choice
    uct_weight: 0.4               # weight of exploration
  ppa:                            # Playout policy adaptation.
    playouts: 200                 # for each choice
    uct_weight: 0.4               # weight of exploration
    alpha: 0.1                    # how fast the playouts adapt

# For Gym environments.
gym:
  remote: ''                      # HOST:PORT of `penlight gym serve`; empty runs it in process
  max_steps: 2000                 # an episode is cut short after so many

# `penlight run --generations N` rewrites this table and `latest`.
generations:
  '1': {parent: 0}
  '2': {parent: 1}
  '3': {parent: 2}
  '4': {parent: 3}
  '5': {parent: 4}
  '6': {parent: 5}
  '7': {parent: 6}
  '8': {parent: 7}
latest: 8                         # the generation whose champion is published
goal: 0                           # if above `latest`, `penlight run` goes on to it, a table at a time
