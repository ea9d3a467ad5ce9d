package token

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// The precision of a TMS is the number of bits that one amount may take.
const (
	DefaultPrecision = 64
	MaxPrecision     = 256
)

const words = MaxPrecision/64 + 1

// Quantity is an exact unsigned amount. It has 64 bits more than the largest token, so that no total
// of tokens can wrap. The zero value is 0, and == compares values.
type Quantity struct{ w [words]uint64 } // least significant first

// NewQuantity returns n as a Quantity.
func NewQuantity(n uint64) Quantity { return Quantity{[words]uint64{n}} }

// ParseQuantity reads decimal digits, or hexadecimal ones after 0x. Leading zeros mean nothing.
func ParseQuantity(s string) (Quantity, error) {
	digits, base, alphabet := s, 10, "0123456789"
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") {
		digits, base, alphabet = s[2:], 16, "0123456789abcdefABCDEF"
	}
	if n, err := strconv.ParseUint(digits, base, 64); err == nil {
		return NewQuantity(n), nil
	}
	if digits == "" || strings.Trim(digits, alphabet) != "" {
		return Quantity{}, fmt.Errorf("%w: amount %.80q is not a whole number of the smallest unit (decimal digits, or hex after 0x)", ErrInvalid, s)
	}
	if len(digits) <= MaxNameBytes {
		if n, ok := new(big.Int).SetString(digits, base); ok && n.BitLen() <= words*64 {
			return QuantityFromBytes(n.Bytes()), nil
		}
	}
	return Quantity{}, fmt.Errorf("%w: amount %.80q is too large", ErrInvalid, s)
}

// QuantityFromBytes is the inverse of AppendBytes. It panics on more than 40 bytes.
func QuantityFromBytes(bigEndian []byte) (q Quantity) {
	for i, b := range bigEndian {
		place := len(bigEndian) - 1 - i
		q.w[place/8] |= uint64(b) << (place % 8 * 8)
	}
	return q
}

// AppendBytes appends q in big-endian order, without leading zeros.
func (q Quantity) AppendBytes(to []byte) []byte {
	var all [words * 8]byte
	for i, w := range q.w {
		binary.BigEndian.PutUint64(all[(words-1-i)*8:], w)
	}
	return append(to, all[len(all)-(q.BitLen()+7)/8:]...)
}

// Check reports an amount that is zero or needs more than precision bits.
func (q Quantity) Check(precision uint64) error {
	switch n := q.BitLen(); {
	case n == 0:
		return fmt.Errorf("%w: the amount is zero", ErrInvalid)
	case uint64(n) > precision:
		return fmt.Errorf("%w: amount %s does not fit the precision of %d bits", ErrInvalid, q, precision)
	}
	return nil
}

// Add returns q + r.
func (q Quantity) Add(r Quantity) Quantity {
	var carry uint64
	for i := range q.w {
		q.w[i], carry = bits.Add64(q.w[i], r.w[i], carry)
	}
	if carry != 0 {
		panic("token: Quantity.Add overflows")
	}
	return q
}

// Sub returns q - r. It panics if r is greater.
func (q Quantity) Sub(r Quantity) Quantity {
	var borrow uint64
	for i := range q.w {
		q.w[i], borrow = bits.Sub64(q.w[i], r.w[i], borrow)
	}
	if borrow != 0 {
		panic("token: Quantity.Sub is negative")
	}
	return q
}

// Div returns q / n, rounded down.
func (q Quantity) Div(n uint64) Quantity {
	var rest uint64
	for i := words - 1; i >= 0; i-- {
		q.w[i], rest = bits.Div64(rest, q.w[i], n)
	}
	return q
}

// Cmp returns -1, 0 or 1 as q is less than, equal to or greater than r.
func (q Quantity) Cmp(r Quantity) int {
	i := words - 1
	for i > 0 && q.w[i] == r.w[i] {
		i--
	}
	return cmp.Compare(q.w[i], r.w[i])
}

// IsZero reports whether q is 0.
func (q Quantity) IsZero() bool { return q == Quantity{} }

// BitLen returns the number of bits that q needs.
func (q Quantity) BitLen() int {
	i := words - 1
	for i > 0 && q.w[i] == 0 {
		i--
	}
	return i*64 + bits.Len64(q.w[i])
}

// Uint64 returns q, and whether it fits.
func (q Quantity) Uint64() (uint64, bool) { return q.w[0], q.w[1]|q.w[2]|q.w[3]|q.w[4] == 0 }

// ToBigInt returns q as a new big.Int.
func (q Quantity) ToBigInt() *big.Int { return new(big.Int).SetBytes(q.AppendBytes(nil)) }

// Decimal returns q in base 10.
func (q Quantity) Decimal() string {
	if n, ok := q.Uint64(); ok {
		return strconv.FormatUint(n, 10)
	}
	return q.ToBigInt().String()
}

// Hex returns q in base 16, after 0x.
func (q Quantity) Hex() string { return "0x" + q.ToBigInt().Text(16) }

// String returns q in base 10.
func (q Quantity) String() string { return q.Decimal() }

// MarshalText writes q in base 10, so in JSON it is a string.
func (q Quantity) MarshalText() ([]byte, error) { return []byte(q.Decimal()), nil }

// UnmarshalText reads what ParseQuantity does.
func (q *Quantity) UnmarshalText(text []byte) (err error) {
	*q, err = ParseQuantity(string(text))
	return err
}

// UnmarshalJSON reads a string or an integer literal.
func (q *Quantity) UnmarshalJSON(data []byte) (err error) {
	text := string(data)
	if strings.HasPrefix(text, `"`) {
		if err = json.Unmarshal(data, &text); err != nil {
			return err
		}
	}
	*q, err = ParseQuantity(text)
	return err
}
