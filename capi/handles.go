package main

import (
	"math"
	"sync"
)

// handles maps the numbers that C holds to objects. Numbers count up, so a stale one finds nothing.
var handles = struct {
	mu      sync.RWMutex
	last    int32
	objects map[int32]any
}{objects: map[int32]any{}}

func register(object any) int32 {
	handles.mu.Lock()
	defer handles.mu.Unlock()
	for handles.last = handles.last%math.MaxInt32 + 1; handles.objects[handles.last] != nil; {
		handles.last = handles.last%math.MaxInt32 + 1
	}
	handles.objects[handles.last] = object
	return handles.last
}

// find returns a handle's object, or nil if it has none of that type.
func find[T any](handle int32) *T {
	handles.mu.RLock()
	defer handles.mu.RUnlock()
	object, _ := handles.objects[handle].(*T)
	return object
}

// unregister is find, and ends the handle if there is such an object.
func unregister[T any](handle int32) *T {
	handles.mu.Lock()
	defer handles.mu.Unlock()
	object, found := handles.objects[handle].(*T)
	if found {
		delete(handles.objects, handle)
	}
	return object
}

// matching returns the objects of a type that pass a test, by handle.
func matching[T any](test func(*T) bool) map[int32]*T {
	handles.mu.RLock()
	defer handles.mu.RUnlock()
	found := map[int32]*T{}
	for handle, object := range handles.objects {
		if object, ok := object.(*T); ok && test(object) {
			found[handle] = object
		}
	}
	return found
}
