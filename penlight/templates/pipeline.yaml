# The pipeline; docs/pipeline.md describes it. The settings and the table of generations are in params.yaml.
#
# .penlight/ is not in git: `link` fills it with this machine's Python and with links to Penlight's source
# and to the card files. Stages depend on those links, so this file and dvc.lock hold no machine's paths.
stages:
  # Listed first because DVC works depth-first from the top: generations then finish one after another.
  publish:
    cmd: .penlight/bin/python -m penlight.flows publish ${latest}
    params: [latest]
    deps:
      - data/metrics
      - data/generations/${latest}/champion.onnx
      - .penlight/stages
    outs:
      - data/champion.onnx
      - data/reports/metrics.json
      - data/reports/elo.csv
      - data/reports/generations.csv
      - data/reports/profile.csv

  link:
    cmd: env PATH=".penlight/bin:.venv/bin:$PATH" python -P -m penlight.flows link
    params:
      - game
      - start
      - cards  # Loveca only
    outs:
      - .penlight/linked:
          cache: false

  compile:
    cmd: .penlight/bin/python -m penlight.flows compile 0
    params:
      - game
      - method
      - history
      - discount
      - seed
      - network
      - gym.max_steps
      - start
      - cards  # Loveca only
      - decks  # Loveca only
    deps:
      - .penlight/linked
      - .penlight/sources  # the card files or the game's module, since DVC cannot depend on a list
      - .penlight/start
      - ${cards[0]}  # Loveca only: makes `dvc repro` record a change in cards.dvc
      - ${decks}  # Loveca only
      - .penlight/engine
      - .penlight/stages
    outs:
      - data/compiled
      - data/generations/0/window
      - data/generations/0/checkpoint.pt
      - data/generations/0/model.onnx
      - data/generations/0/champion.onnx
      - data/metrics/0/compile.json
      - data/metrics/0/arena.json
      - data/metrics/0/history.json

  selfplay:
    foreach: ${generations}
    do:
      cmd: .penlight/bin/python -m penlight.flows selfplay ${key}
      params: [seed, device, selfplay]
      deps:
        - data/compiled
        - data/generations/${item.parent}/model.onnx
        - .penlight/engine
        - .penlight/stages
      outs:
        - data/generations/${key}/selfplay
        - data/metrics/${key}/selfplay.json

  train:
    foreach: ${generations}
    do:
      cmd: .penlight/bin/python -m penlight.flows train ${key}
      params: [seed, device, train]
      deps:
        - data/compiled
        - data/generations/${key}/selfplay
        - data/generations/${item.parent}/checkpoint.pt
        - data/generations/${item.parent}/window
        - .penlight/engine
        - .penlight/stages
      outs:
        - data/generations/${key}/checkpoint.pt
        - data/generations/${key}/window
        - data/metrics/${key}/train.json

  export:
    foreach: ${generations}
    do:
      cmd: .penlight/bin/python -m penlight.flows export ${key}
      params: [export]
      deps:
        - data/compiled
        - data/generations/${key}/checkpoint.pt
        - .penlight/engine
        - .penlight/stages
      outs:
        - data/generations/${key}/model.onnx
        - data/metrics/${key}/export.json

  arena:
    foreach: ${generations}
    do:
      cmd: .penlight/bin/python -m penlight.flows arena ${key}
      params: [seed, device, arena, policies]
      deps:
        - data/compiled
        - data/generations/${key}/model.onnx
        - data/generations/${item.parent}/champion.onnx
        - data/metrics/${item.parent}/arena.json
        - .penlight/engine
        - .penlight/stages
      outs:
        - data/generations/${key}/champion.onnx
        - data/generations/${key}/games  # Loveca only
        - data/metrics/${key}/arena.json

  profile:
    foreach: ${generations}
    do:
      cmd: .penlight/bin/python -m penlight.flows profile ${key}
      params: [seed, selfplay, profile]
      deps:
        - data/compiled
        - data/generations/${key}/model.onnx
        - .penlight/engine
        - .penlight/stages
      outs:
        - data/metrics/${key}/profile.csv
        - data/metrics/${key}/profile.json

metrics:
  - data/reports/metrics.json

plots:
  - data/reports/elo.csv:
      title: Elo against fixed agents, with its interval
      template: elo
      x: generation
      y: elo
  - Policy loss:
      x: generation
      y: {data/reports/generations.csv: [policy_loss, validation_policy_loss]}
      y_label: loss
  - Value loss:
      x: generation
      y: {data/reports/generations.csv: [value_loss, validation_value_loss]}
      y_label: loss
  - Self-play throughput:
      x: generation
      y: {data/reports/generations.csv: sims_per_s}
      y_label: simulations/s
  - data/reports/profile.csv:
      title: Self-play time by part, latest generation
      template: bar_horizontal_sorted
      x: seconds
      y: part
