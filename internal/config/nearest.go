package config

import "strings"

// nearest returns the candidate that word is a misspelling of, if there is one.
func nearest(word string, candidates []string) (string, bool) {
	const lettersPerSlip = 4
	best, fewest := "", len(word)
	for _, candidate := range candidates {
		slips := editDistance(strings.ToLower(word), strings.ToLower(candidate))
		if slips < fewest && slips <= max(1, len(candidate)/lettersPerSlip) {
			best, fewest = candidate, slips
		}
	}
	return best, best != ""
}

// editDistance counts the insertions, deletions, replacements and swaps of
// neighbouring bytes that turn a into b.
func editDistance(a, b string) int {
	twoAbove, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range above {
		above[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			replaced := above[j]
			if a[i] != b[j] {
				replaced++
			}
			row[j+1] = min(replaced, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], twoAbove[j-1]+1)
			}
		}
		twoAbove, above, row = above, row, twoAbove
	}
	return above[len(b)]
}
