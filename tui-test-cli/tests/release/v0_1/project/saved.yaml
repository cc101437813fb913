terminal_workflows:
  - name: 'saved'
    command: 'sh'
    args:
      - 'menu.sh'
    cwd: '~'
    screen: { rows: 4, cols: 30 }
    files:
      'menu.sh': "# j counts, w names the terminal's size, the mouse is reported, and q quits with 3.\nstty raw -echo\nprintf '\\033]2;menu\\007\\033[?1000h\\033[?1006h'\nn=0 note=\nwhile :; do\n    printf '\\033[H\\033[1mitem %s\\033[m [OK]\\033[K\\r\\n%s\\033[K' $n \"$note\"\n    case $(dd bs=1 count=1 2>/dev/null) in\n        j | B) n=$((n + 1)) ;;\n        w) note=\"size $(stty size)\" ;;\n        M) note=mouse ;;\n        q) exit 3 ;;\n    esac\ndone\n"
    input:
      - '<down>'
    expect:
      - '"item 0"'
      - '"item 1"'
