# Run these with `tui-test run`, or add --watch to see each screen.
terminal_workflows:
  # Without `screen`, the program runs on pipes and each input is a line.
  - name: sorts-lines
    description: Sort two words.
    command: sort
    input: [pear, apple]
    expect: ["\"apple\npear\""]
    exit: 0

  # With `screen`, it runs on a terminal and each input is keystrokes.
  - name: greets
    description: Answer a prompt. Put your own program in place of this one.
    command: sh
    args: [-c, 'printf "Name: "; read name; echo "Hello, $name!"']
    screen: { rows: 24, cols: 80 }
    input: ["Ada<enter>"]
    # The inner quotes ask for exactly this text.
    expect: ['"Hello, Ada!"']
    never: [not found]
