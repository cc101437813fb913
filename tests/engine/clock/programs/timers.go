// timers timer|ticker|keys: one timer of a minute, a tick each second, or a count of keys.
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	fmt.Print("ready")
	for count := 0; os.Args[1] == "keys"; count++ {
		fmt.Printf("\rcount %d.", count)
		if _, err := os.Stdin.Read(make([]byte, 1)); err != nil {
			return
		}
	}
	// A thread that is blocked in a call, as in any program that takes keys.
	go os.Stdin.Read(make([]byte, 1))
	if os.Args[1] == "timer" {
		<-time.After(time.Minute)
		fmt.Print("\rfired")
		return
	}
	ticks := 0
	for range time.Tick(time.Second) {
		ticks++
		fmt.Printf("\rticks %d.", ticks)
	}
}
