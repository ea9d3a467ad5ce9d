package store

import (
	"errors"
	"fmt"

	"github.com/earmark-go/earmark/token"
)

var (
	// ErrNoDatabase means that a store that had to exist does not.
	ErrNoDatabase = errors.New("no Earmark database")
	// ErrClosed is the error of every call to a store that is closed.
	ErrClosed = fmt.Errorf("%w: it is closed", token.ErrUnavailable)
)
