# What one player can see, on the demo cards: penlight advise examples/position.yaml
deck: ../data/demo/decks/firefly.txt
opponent: [../data/demo/decks/dynamo.yaml, ../data/demo/decks/nocturne.decklist.v0.json]
turn: 2
first: me
phase: main
me:
  energy: 5
  left: DEMO-01-001
  centre: DEMO-01-002
  hand: DEMO-01-003, DEMO-01-006, DEMO-01-007, DEMO-01-018, DEMO-01-020, DEMO-01-021
  waiting_room: DEMO-01-004 x2
them:
  energy: 0
  waited_energy: 4
  centre: DEMO-02-001
  hand: 6
  deck_size: 50
