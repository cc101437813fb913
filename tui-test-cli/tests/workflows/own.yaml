terminal_workflows:
  - name: help-lists-run
    command: tui-test
    args: [--help]
    expect: ['"Run the scenarios and workflows of a YAML manifest"']
    exit: 0

  - name: colours-a-terminal
    command: tui-test
    args: [check, missing.yaml]
    screen: {}
    expect: ['"error[WF001]"']
    exit: 2

terminal_scenarios:
  - name: prints-its-version
    command: [tui-test, --version]
    sizes: [40x5, 100x30]
    steps:
      - wait: { regex: 'tui-test \d+\.\d+' }
      - exit: 0
