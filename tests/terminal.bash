# Drives a program in tmux.

tmux() {
	command tmux -S "$BATS_TEST_TMPDIR/socket" -f /dev/null "$@"
}

screen_has() {
	tmux capture-pane -p | grep -qE -- "$1"
}

screen_lacks() {
	! screen_has "$1"
}

# terminal COLUMNS ROWS: a shell in one of that size, which ends with the test.
terminal() {
	tmux -u new-session -d -x "$1" -y "$2" 'PS1=ready: sh -i' 3>&-
	started+=("$(tmux display -p '#{pid}')")
	await screen_has ready:
}

# keys KEY... -- PATTERN: types them, and waits for the screen to show it.
keys() {
	tmux send-keys -- "${@:1:$#-2}"
	await screen_has "${!#}" || { tmux capture-pane -p && false; }
}
