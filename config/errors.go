package config

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/earmark-go/earmark/token"
)

// invalid makes every error of this package. Keys come from the file, and causes from libraries that
// may quote it, so both are cleaned.
func invalid(where, cause string) error {
	return fmt.Errorf("%w: %s: %s", token.ErrInvalid, printable(where), printable(cause))
}

var afterScheme = regexp.MustCompile(`(?s)://.*`)

// printable cuts text at a URL, which may hold a password, and escapes control characters.
func printable(text string) string {
	text = afterScheme.ReplaceAllString(text, "://...")
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// providerError keeps an error of ours as it is, and makes any other one ours.
func providerError(err error) error {
	if errors.Is(err, token.ErrInvalid) {
		return err
	}
	return invalid(selectorKey, err.Error())
}
