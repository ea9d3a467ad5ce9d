package ratelimit_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/earmark-go/earmark/ratelimit"
	"github.com/earmark-go/earmark/token"
)

func ExampleNew() {
	limiter := ratelimit.New(ratelimit.Config{Rate: 1.0 / 3600, Burst: 2})
	defer limiter.Stop()

	for range 3 {
		err := limiter.Allow(context.Background(), "default", "alice")
		if denial, ok := errors.AsType[*token.RateLimitError](err); ok {
			fmt.Println("come back in", denial.RetryAfter.Round(time.Hour))
			continue
		}
		fmt.Println("go ahead")
	}
	// Output:
	// go ahead
	// go ahead
	// come back in 1h0m0s
}
