terminal_workflows_version: 1
terminal_workflows:
  - name: pipes
    description: Every key that a workflow on pipes can have.
    surface: terminal
    command: sh
    cwd: "~/sub"
    env: { WORD: no, NUMBER: 010 }
    inherit: [INHERITED]
    files:
      sub/list.txt: "milk\neggs\n"
    input:
      - cat list.txt
      - echo $WORD $NUMBER $INHERITED $AF_BASE_URL took 12 ms
      - exit 4
    expect: ['"no 010 yours http://app.invalid"', The list has milk and eggs]
    never: not found
    exit: 4
    snapshot: true
    mask: ['took \d+ ms']
    budget: { duration: 1m30s }

  - &menu
    name: menu
    command: sh
    args: [menu.sh]
    screen: { rows: 4, cols: 30 }
    input: [j, "<DOWN>", w]
    expect: ['"item 2"', '"size 4 30"']
    snapshot: true

  - <<: *menu
    name: default size
    screen: {}
    input: [w, q]
    expect: '"size 24 80"'
    exit: 3
    snapshot: false
