title: Lentil soup
serves: 4
time: 45 min

# A weekday supper.
title: "Eggs (baked)"
oven:
  heat: 180
  fan: yes
cost: $3.50

- name: red lentils
  amount: 250 g
- name: cumin & coriander
  amount: 1/2 tsp

shopping:
  - flour
  - butter, unsalted
  - "100% cocoa"
tags: [cake, 'no nuts']

method: |
  Soak the beans.
  Next day: drain, rinse and boil.
source: a friend's notebook

---
menu:
  starter:
    dish: soup of the day
    price: 6.50
  main:
    dish: pie + greens
    sides:
      - mash
      - peas

- step: rest the dough
  for: 2 hours
  where:
    - fridge
    - a cool larder; any shelf
- step: bake

pantry:
- rice
- oil (olive)
checked: 2026-03-01

warning: keep the lid on
  until the steam stops
lid: glass

drinks:
  hot:
    - name: tea
      brew: {leaves: 3 g, water: 250 ml}
    - name: cocoa
      brew: {}
  cold: []
rating: 4/5 = good

guests:
  - name: first table
    diets: ["vegan", "none"]
    note: |
      Seat them by the window.
      They arrive at 19:30!
  - name: second table
    diets:
host: the kitchen_team
