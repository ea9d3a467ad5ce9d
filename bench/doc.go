// Package bench measures Earmark beside other libraries. It is a module of its own, so that users of
// Earmark do not depend on them.
//
//	scripts/with-servers go -C bench test -bench .
package bench
