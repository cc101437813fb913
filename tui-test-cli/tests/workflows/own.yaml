terminal_workflows:
  - name: help-lists-run
    command: tui-test
    args: [--help]
    expect: ['"Run the workflows of a YAML manifest"']
    exit: 0

  - name: colours-a-terminal
    command: tui-test
    args: [check, missing.yaml]
    screen: {}
    expect: ['"error[WF001]"']
    exit: 2
