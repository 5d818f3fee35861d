plots:
  - Win rates:
      x: generation
      y: {data/reports/generations.csv: [training_win_rate, unseen_win_rate]}
      y_label: share of levels won
  - Plan loss:
      x: generation
      y: {data/reports/generations.csv: [plan_loss, validation_plan_loss]}
      y_label: loss
  - data/reports/profile.csv:
      title: Time by part, latest generation
      template: bar_horizontal_sorted
      x: seconds
      y: part
