package token

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxNameBytes is the longest that a TMS id, wallet, type, transaction id, key or reason may be.
// Four such names fit in one PostgreSQL index entry.
const MaxNameBytes = 512

// MaxDataBytes is the longest that a token's Data may be.
const MaxDataBytes = 4 << 10

// Type names a currency or asset. Tokens of different types never pay for each other.
type Type string

// ID names a token by the transaction that created it and its place among that transaction's outputs.
type ID struct {
	TxId  string //nolint:revive,staticcheck // Panurus spells it so.
	Index uint64
}

// Token is one unspent output.
type Token struct {
	ID     ID       `json:"id"`
	Wallet string   `json:"wallet"`
	Type   Type     `json:"type"`
	Amount Quantity `json:"amount"`
	// Data is the application's own text, such as a script or a derivation path. The first deposit sets it.
	Data string `json:"data,omitempty"`
	// Frozen, in a deposit or among a settle's outputs, has the token arrive frozen for this reason.
	Frozen string `json:"frozen,omitempty"`
}

// ParseID reads TXID:INDEX, split at the last colon.
func ParseID(s string) (ID, error) {
	colon := strings.LastIndexByte(s, ':')
	index, err := strconv.ParseUint(s[colon+1:], 10, 64)
	if colon < 0 || err != nil {
		return ID{}, fmt.Errorf("%w: token id %.80q is not TXID:INDEX", ErrInvalid, s)
	}
	id := ID{TxId: s[:colon], Index: index}
	return id, id.Check()
}

// Check reports an id that no store could keep.
func (id ID) Check() error { return CheckName("a token's transaction id", id.TxId) }

// String returns TXID:INDEX.
func (id ID) String() string { return id.TxId + ":" + strconv.FormatUint(id.Index, 10) }

// AppendText appends TXID:INDEX.
func (id ID) AppendText(b []byte) ([]byte, error) {
	return strconv.AppendUint(append(append(b, id.TxId...), ':'), id.Index, 10), nil
}

// MarshalText writes TXID:INDEX.
func (id ID) MarshalText() ([]byte, error) {
	return id.AppendText(make([]byte, 0, len(id.TxId)+len(":18446744073709551615")))
}

// UnmarshalText reads TXID:INDEX.
func (id *ID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseID(string(text))
	return err
}

// Check reports a token that cannot be deposited in a TMS whose amounts have precision bits.
func (t Token) Check(precision uint64) error {
	if err := t.ID.Check(); err != nil {
		return err
	}
	if err := CheckWallet(t.Wallet, t.Type); err != nil {
		return err
	}
	return cmp.Or(t.Amount.Check(precision), CheckLongText("the data", t.Data, MaxDataBytes), CheckText("the reason to freeze", t.Frozen))
}

// CheckWallet checks a wallet id, which may be empty, and a type, which may not.
func CheckWallet(wallet string, typ Type) error {
	if err := CheckText("the wallet", wallet); err != nil {
		return err
	}
	return CheckName("the type", string(typ))
}

// CheckName is CheckText for text that may not be empty.
func CheckName(what, s string) error {
	if s == "" {
		return fmt.Errorf("%w: %s is empty", ErrInvalid, what)
	}
	return CheckText(what, s)
}

// CheckText reports text that is too long, is not UTF-8 or holds a NUL. The error calls it what.
func CheckText(what, s string) error { return CheckLongText(what, s, MaxNameBytes) }

// CheckLongText is CheckText with another limit than MaxNameBytes.
func CheckLongText(what, s string, maxBytes int) error {
	switch {
	case len(s) > maxBytes:
		return fmt.Errorf("%w: %s has %d bytes; the limit is %d", ErrInvalid, what, len(s), maxBytes)
	case !utf8.ValidString(s):
		return fmt.Errorf("%w: %s %.512q is not UTF-8", ErrInvalid, what, s)
	case strings.IndexByte(s, 0) >= 0:
		return fmt.Errorf("%w: %s %.512q holds a NUL character", ErrInvalid, what, s)
	}
	return nil
}
