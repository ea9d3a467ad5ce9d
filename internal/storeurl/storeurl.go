// Package storeurl parses the address of a store without letting its password into an error.
package storeurl

import (
	"fmt"
	"strings"

	"github.com/earmark-go/earmark/token"
)

// Parse calls parse, and replaces its error, which may quote the URL, with one that calls it what.
func Parse[T any](what, url string, parse func(string) (T, error)) (T, error) {
	var none T
	errMalformed := fmt.Errorf("%w: %s is not a valid URL for this store (percent-encode any / ? # @ or %% in a password or option)", token.ErrInvalid, what)
	// After a raw / ? or # in a password, its pieces would pass for a host or a database, which
	// errors do name.
	_, rest, _ := strings.Cut(url, "://")
	if i := strings.IndexAny(rest, "/?#"); i >= 0 && strings.Contains(rest[i:], "@") {
		return none, errMalformed
	}
	parsed, err := parse(url)
	if err != nil {
		return none, errMalformed
	}
	return parsed, nil
}
