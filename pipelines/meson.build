# The applications as the tests run them. Users build them with the Makefile.
foreach name : ['read-metas', 'match-on-stream']
  executable(name, name + '.c', dependencies: [gcv, gst_app, cudart])
endforeach
