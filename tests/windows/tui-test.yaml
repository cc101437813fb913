terminal_scenarios:
  - { name: exits, command: [sh, -c, exit], steps: [exit: 0] }
