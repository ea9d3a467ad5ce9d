// Package transaction names the type of a transaction's id, as Panurus's lock store does.
package transaction

// ID identifies a transaction within its TMS.
type ID = string
