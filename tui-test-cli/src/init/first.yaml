# Run these with `tui-test run`, or add --watch to see each step and screen.
terminal_scenarios:
  - name: greets
    description: Answer a prompt. Put your own program in place of this one.
    command: [sh, -c, 'printf "Name: "; read name; echo "Hello, $name!"']
    size: 80x24
    never: [not found]
    steps:
      - wait: "Name:"
      # `until` waits for what the keys bring up.
      - keys: Ada<enter>
        until: Hello, Ada!
      - exit: 0

  # The program starts in a private home, which has only the files that are named here.
  - name: sorts-a-file
    command: [sort, -o, sorted.txt, words.txt]
    files:
      words.txt: "pear\napple\n"
    steps:
      - exit: 0
      - file: { path: sorted.txt, equals: "apple\npear\n" }
