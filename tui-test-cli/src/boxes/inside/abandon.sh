# abandon MARK: kills the processes that have this entry in their environment.
for file in $(grep -lszxF -e "$1" /proc/[0-9]*/environ); do
    file=${file%/environ}
    kill -s KILL "${file#/proc/}" 2>/dev/null
done
exit 0
