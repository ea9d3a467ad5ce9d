// Package token holds Earmark's vocabulary: ids, amounts, the selector contracts and the errors that
// every other package returns.
//
// A token has an amount. A wallet owns it within a TMS (token management service: one ledger's
// namespace). A transaction holds it under a lease.
package token
