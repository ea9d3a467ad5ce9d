package token

import (
	"context"
	"fmt"
	"strings"
)

// TMSID names a token management service. Tokens, transactions and allowances of different TMSs
// never meet. The zero value is the TMS named "default".
type TMSID struct {
	Network, Channel, Namespace string
}

// ParseTMSID reads network[,channel[,namespace]]. A backslash escapes a comma or a backslash.
func ParseTMSID(s string) (TMSID, error) {
	var parts [3][]byte
	part := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case ',':
			if part++; part == len(parts) {
				return TMSID{}, fmt.Errorf("%w: TMS id %.80q has more parts than network, channel and namespace", ErrInvalid, s)
			}
			continue
		case '\\':
			if i++; i == len(s) || s[i] != ',' && s[i] != '\\' {
				return TMSID{}, fmt.Errorf("%w: in TMS id %.80q a backslash must precede a comma or a backslash", ErrInvalid, s)
			}
		}
		parts[part] = append(parts[part], s[i])
	}
	id := TMSID{string(parts[0]), string(parts[1]), string(parts[2])}
	return id, CheckText("the TMS id", id.String())
}

// String returns the form that ParseTMSID reads: the network alone if there is nothing else.
func (id TMSID) String() string {
	switch {
	case id == TMSID{}:
		return "default"
	case id.Channel == "" && id.Namespace == "":
		return escape(id.Network)
	}
	return escape(id.Network) + "," + escape(id.Channel) + "," + escape(id.Namespace)
}

func escape(part string) string {
	return strings.ReplaceAll(strings.ReplaceAll(part, `\`, `\\`), `,`, `\,`)
}

// MarshalText writes what String returns.
func (id TMSID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads what ParseTMSID does.
func (id *TMSID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseTMSID(string(text))
	return err
}

// TMS is what a selector service needs to know of a token management service.
type TMS struct {
	ID TMSID
	// Precision is the number of bits in an amount. Zero means the configured one.
	Precision uint64
	// Fetcher lists the tokens for the simple driver. The sherdlock driver asks its FetcherProvider.
	Fetcher Fetcher
}

// Fetcher reads the unspent tokens of one TMS from wherever the application keeps them.
type Fetcher interface {
	// List returns all of a wallet's unspent tokens of one type, from one consistent read.
	List(ctx context.Context, wallet string, typ Type) ([]Token, error)
	// Unspent returns those of ids that are unspent now. It must not answer from a cache.
	Unspent(ctx context.Context, ids []ID) ([]ID, error)
}
