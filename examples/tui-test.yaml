# yaml-language-server: $schema=../tui-test/manifest.schema.json
#
# tui-test run examples --watch
terminal_workflows:
  # Pipes: each input is a line, and all that is printed is the evidence.
  - name: shell-arithmetic
    description: A shell reads commands from its input, and keeps a secret that it is given.
    command: sh
    input:
      - token=hunter2
      - echo "$((6 * 7)) apples, and a token of ${#token} characters"
    expect: ['"42 apples"', A token with seven characters]
    never: [hunter2, not found]
    exit: 0

  - name: git-first-commit
    description: git makes a repository in the private home.
    command: git
    args: [init, project]
    cwd: "~"
    expect: [Initialized an empty repository]
    exit: 0

  # A screen: each input is keystrokes.
  - name: vim-saves
    description: Add a line to a file and save it.
    command: vim
    args: [--clean, -n, notes.txt]
    cwd: "~"
    files:
      notes.txt: |
        milk
        eggs
    screen: { rows: 12, cols: 60 }
    input: [G, o, bread, <esc>, ":w<enter>", ":q<enter>"]
    expect: ['"-- INSERT --"', '"3L, 16B written"']
    never: [E492]
    exit: 0

  - name: fzf-picks
    description: Narrow a list, move the selection and choose.
    command: fzf
    env:
      FZF_DEFAULT_COMMAND: printf '%s\n' apple banana blueberry cherry
    screen: { rows: 10, cols: 40 }
    input: [b, <up>, <enter>]
    expect: ['"4/4"', '"2/4"', '"> blueberry"']
    exit: 0
    budget: { duration: 45s }

  - name: less-pages
    description: Jump to the end of a file. The pager is stopped for us.
    command: less
    args: [poem.txt]
    cwd: "~"
    files:
      poem.txt: "one\ntwo\nthree\nfour\nfive\nsix\nseven\n"
    screen: { rows: 5, cols: 30 }
    input: [G]
    expect: ['"(END)"']
    snapshot: true
