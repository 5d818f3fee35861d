player_name: Dynamo
description: Gain energy early, baton touch into huge members, and outscore the opponent.
main_deck:
  members:
    - {card_code: DEMO-02-001-N, count: 4}  # Roxy
    - {card_code: DEMO-02-002-N, count: 4}  # Fern
    - {card_code: DEMO-02-003-N, count: 4}  # Sage
    - {card_code: DEMO-02-004-N, count: 3}  # Ember
    - {card_code: DEMO-02-005-N, count: 4}  # Scarlett
    - {card_code: DEMO-02-006-N, count: 3}  # Ivy
    - {card_code: DEMO-02-007-N, count: 3}  # Roxy
    - {card_code: DEMO-02-008-N, count: 2}  # Fern
    - {card_code: DEMO-02-009-N, count: 3}  # Ivy
    - {card_code: DEMO-02-010-N, count: 3}  # Ember
    - {card_code: DEMO-02-011-N, count: 2}  # Sage
    - {card_code: DEMO-02-012-R, count: 3}  # Roxy
    - {card_code: DEMO-02-013-R, count: 2}  # Fern
    - {card_code: DEMO-02-014-R, count: 2}  # Ember
    - {card_code: DEMO-02-015-R, count: 2}  # Sage
    - {card_code: DEMO-02-016-R, count: 2}  # Ivy
    - {card_code: DEMO-02-017-R, count: 2}  # Scarlett
  lives:
    - {card_code: DEMO-02-018-L, count: 3}  # Ignition
    - {card_code: DEMO-02-019-L, count: 2}  # Second Gear
    - {card_code: DEMO-02-020-L, count: 3}  # Green Light, Go!
    - {card_code: DEMO-02-021-L, count: 2}  # Redline Heart
    - {card_code: DEMO-02-022-L, count: 2}  # Megawatt Finale
energy_deck:
  - {card_code: DEMO-E-001-E, count: 12}
