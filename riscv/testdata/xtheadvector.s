	th.vaadd.vi v12, v16, 13, v0.t	# 57b60691
	th.vaadd.vi v25, v7, -6	# d73c7d92
	th.vaadd.vi v16, v0, -4, v0.t	# 57380e90
	th.vaadd.vi v2, v0, -16, v0.t	# 57310890
	th.vaadd.vv v15, v15, v12, v0.t	# d707f690
	th.vaadd.vv v20, v23, v8, v0.t	# 570a7491
	th.vaadd.vv v0, v0, v13	# 57800692
	th.vaadd.vv v0, v24, v22, v0.t	# 57008b91
	th.vaadd.vx v0, v25, t0	# 57c09293
	th.vaadd.vx v7, v29, s11, v0.t	# d7c3dd91
	th.vaadd.vx v3, v10, gp, v0.t	# d7c1a190
	th.vaadd.vx v11, v24, zero	# d7458093
	th.vadc.vim v14, v2, 3, v0	# 57b72142
	th.vadc.vim v7, v10, -16, v0	# d733a842
	th.vadc.vim v0, v0, 15, v0	# 57b00742
	th.vadc.vim v1, v0, 13, v0	# d7b00642
	th.vadc.vvm v0, v2, v3, v0	# 57802142
	th.vadc.vvm v0, v14, v8, v0	# 5700e442
	th.vadc.vvm v0, v3, v16, v0	# 57003842
	th.vadc.vvm v11, v9, v9, v0	# d7859442
	th.vadc.vxm v20, v27, a2, v0	# 574ab643
	th.vadc.vxm v9, v28, t3, v0	# d744ce43
	th.vadc.vxm v25, v26, s0, v0	# d74ca443
	th.vadc.vxm v2, v2, sp, v0	# 57412142
	th.vadd.vi v0, v2, 15, v0.t	# 57b02700
	th.vadd.vi v5, v2, -16, v0.t	# d7322800
	th.vadd.vi v9, v0, -4	# d7340e02
	th.vadd.vi v7, v0, -6, v0.t	# d7330d00
	th.vadd.vv v13, v1, v24	# d7061c02
	th.vadd.vv v4, v2, v15	# 57822702
	th.vadd.vv v9, v2, v12, v0.t	# d7042600
	th.vadd.vv v27, v2, v14	# d70d2702
	th.vadd.vx v22, v2, t6, v0.t	# 57cb2f00
	th.vadd.vx v0, v9, zero, v0.t	# 57409000
	th.vadd.vx v2, v8, zero	# 57418002
	th.vadd.vx v9, v9, a4	# d7449702
	th.vand.vi v21, v22, -16	# d73a6827
	th.vand.vi v2, v23, 0	# 57317027
	th.vand.vi v30, v30, 15, v0.t	# 57bfe725
	th.vand.vi v6, v2, 8, v0.t	# 57332424
	th.vand.vv v6, v6, v16	# 57036826
	th.vand.vv v12, v2, v12, v0.t	# 57062624
	th.vand.vv v0, v9, v25	# 57809c26
	th.vand.vv v9, v8, v8	# d7048426
	th.vand.vx v8, v11, t2	# 57c4b326
	th.vand.vx v17, v17, sp, v0.t	# d7481125
	th.vand.vx v11, v2, sp	# d7452126
	th.vand.vx v23, v30, a3, v0.t	# d7cbe625
	th.vasub.vv v2, v17, v13	# 5781169b
	th.vasub.vv v17, v24, v0, v0.t	# d7088099
	th.vasub.vv v30, v30, v30	# 570fef9b
	th.vasub.vv v2, v0, v2	# 5701019a
	th.vasub.vx v6, v0, zero	# 5743009a
	th.vasub.vx v9, v9, sp	# d744919a
	th.vasub.vx v16, v2, s1	# 57c8249a
	th.vasub.vx v0, v18, a6, v0.t	# 57402899
	th.vcompress.vm v2, v29, v16	# 5721d85f
	th.vcompress.vm v28, v8, v2	# 572e815e
	th.vcompress.vm v7, v13, v26	# d723dd5e
	th.vcompress.vm v0, v2, v13	# 57a0265e
	th.vdiv.vv v11, v0, v10, v0.t	# d7250584
	th.vdiv.vv v2, v0, v2	# 57210186
	th.vdiv.vv v6, v21, v7, v0.t	# 57a35385
	th.vdiv.vv v2, v2, v0, v0.t	# 57212084
	th.vdiv.vx v30, v2, a6	# 576f2886
	th.vdiv.vx v6, v15, t1	# 5763f386
	th.vdiv.vx v0, v22, s6, v0.t	# 57606b85
	th.vdiv.vx v13, v12, zero, v0.t	# d766c084
	th.vdivu.vv v2, v19, v0	# 57213083
	th.vdivu.vv v18, v0, v16	# 57290882
	th.vdivu.vv v3, v0, v3	# d7a10182
	th.vdivu.vv v5, v8, v8	# d7228482
	th.vdivu.vx v12, v14, s1, v0.t	# 57e6e480
	th.vdivu.vx v21, v0, t2, v0.t	# d7ea0380
	th.vdivu.vx v16, v4, sp	# 57684182
	th.vdivu.vx v18, v17, s5, v0.t	# 57e91a81
	th.vext.x.v s8, v2, t3	# 572c2e32
	th.vext.x.v s0, v2, a3	# 57a42632
	th.vext.x.v a5, v24, t6	# d7a78f33
	th.vext.x.v s9, v17, sp	# d72c1133
	th.vfabs.v v2, v22	# 57116b2b
	th.vfabs.v v9, v9, v0.t	# d7949428
	th.vfabs.v v3, v0	# d711002a
	th.vfabs.v v8, v8, v0.t	# 57148428
	th.vfadd.vf v25, v0, fs0, v0.t	# d75c0400
	th.vfadd.vf v18, v22, fs2, v0.t	# 57596901
	th.vfadd.vf v2, v23, fa3, v0.t	# 57d17601
	th.vfadd.vf v7, v19, fa3, v0.t	# d7d33601
	th.vfadd.vv v2, v13, v2	# 5711d102
	th.vfadd.vv v24, v0, v12	# 571c0602
	th.vfadd.vv v2, v0, v5, v0.t	# 57910200
	th.vfadd.vv v0, v7, v22	# 57107b02
	th.vfclass.v v16, v19, v0.t	# 5718388d
	th.vfclass.v v6, v8, v0.t	# 5713888c
	th.vfclass.v v16, v15, v0.t	# 5718f88c
	th.vfclass.v v2, v24	# 5711888f
	th.vfcvt.f.x.v v4, v4, v0.t	# 57924188
	th.vfcvt.f.x.v v27, v27	# d79db18b
	th.vfcvt.f.x.v v14, v3	# 5797318a
	th.vfcvt.f.x.v v2, v0	# 5791018a
	th.vfcvt.f.xu.v v22, v4	# 571b418a
	th.vfcvt.f.xu.v v16, v9	# 5718918a
	th.vfcvt.f.xu.v v0, v2, v0.t	# 57102188
	th.vfcvt.f.xu.v v8, v0	# 5714018a
	th.vfcvt.x.f.v v14, v0, v0.t	# 57970088
	th.vfcvt.x.f.v v0, v0, v0.t	# 57900088
	th.vfcvt.x.f.v v11, v19	# d795308b
	th.vfcvt.x.f.v v6, v16	# 5793008b
	th.vfcvt.xu.f.v v20, v12	# 571ac08a
	th.vfcvt.xu.f.v v24, v2	# 571c208a
	th.vfcvt.xu.f.v v8, v15	# 5714f08a
	th.vfcvt.xu.f.v v25, v13, v0.t	# d71cd088
	th.vfdiv.vf v10, v7, ft0, v0.t	# 57557080
	th.vfdiv.vf v21, v0, ft0	# d75a0082
	th.vfdiv.vf v2, v0, fs10	# 57510d82
	th.vfdiv.vf v28, v0, fs1, v0.t	# 57de0480
	th.vfdiv.vv v23, v0, v16	# d71b0882
	th.vfdiv.vv v0, v31, v31	# 5790ff83
	th.vfdiv.vv v13, v0, v15	# d7960782
	th.vfdiv.vv v10, v14, v25	# 5795ec82
	th.vfmacc.vf v25, fs9, v25	# d7dc9cb3
	th.vfmacc.vf v31, fa5, v29	# d7dfd7b3
	th.vfmacc.vf v14, fs0, v2	# 575724b2
	th.vfmacc.vf v4, fs10, v4, v0.t	# 57524db0
	th.vfmacc.vv v21, v8, v21, v0.t	# d71a54b1
	th.vfmacc.vv v27, v27, v20, v0.t	# d79d4db1
	th.vfmacc.vv v13, v12, v24, v0.t	# d71686b1
	th.vfmacc.vv v1, v0, v1, v0.t	# d71010b0
	th.vfmadd.vf v16, ft0, v25, v0.t	# 575890a1
	th.vfmadd.vf v26, fa3, v0, v0.t	# 57dd06a0
	th.vfmadd.vf v19, ft0, v24	# d75980a3
	th.vfmadd.vf v30, ft0, v1, v0.t	# 575f10a0
	th.vfmadd.vv v0, v9, v0, v0.t	# 579004a0
	th.vfmadd.vv v13, v14, v0	# d71607a2
	th.vfmadd.vv v2, v23, v8, v0.t	# 57918ba0
	th.vfmadd.vv v24, v24, v8	# 571c8ca2
	th.vfmax.vf v0, v18, fs8	# 57502c1b
	th.vfmax.vf v0, v29, fs10	# 5750dd1b
	th.vfmax.vf v17, v22, fs6, v0.t	# d7586b19
	th.vfmax.vf v29, v2, fa6	# d75e281a
	th.vfmax.vv v7, v7, v0, v0.t	# d7137018
	th.vfmax.vv v1, v0, v17, v0.t	# d7900818
	th.vfmax.vv v0, v24, v24, v0.t	# 57108c19
	th.vfmax.vv v24, v27, v0, v0.t	# 571cb019
	th.vfmerge.vfm v14, v0, fa3, v0	# 57d7065c
	th.vfmerge.vfm v26, v5, fa1, v0	# 57dd555c
	th.vfmerge.vfm v8, v12, fs1, v0	# 57d4c45c
	th.vfmerge.vfm v0, v2, fa6, v0	# 5750285c
	th.vfmin.vf v2, v18, fs2, v0.t	# 57512911
	th.vfmin.vf v14, v2, fa6	# 57572812
	th.vfmin.vf v0, v12, ft0, v0.t	# 5750c010
	th.vfmin.vf v16, v2, fs0, v0.t	# 57582410
	th.vfmin.vv v19, v8, v9, v0.t	# d7998410
	th.vfmin.vv v21, v9, v2	# d71a9112
	th.vfmin.vv v2, v2, v24, v0.t	# 57112c10
	th.vfmin.vv v11, v10, v15	# d795a712
	th.vfmsac.vf v11, fs0, v11	# d755b4ba
	th.vfmsac.vf v0, ft2, v22, v0.t	# 575061b9
	th.vfmsac.vf v2, fa6, v0, v0.t	# 575108b8
	th.vfmsac.vf v8, ft4, v16, v0.t	# 575402b9
	th.vfmsac.vv v0, v16, v2, v0.t	# 571028b8
	th.vfmsac.vv v8, v4, v0, v0.t	# 571402b8
	th.vfmsac.vv v16, v8, v6	# 571864ba
	th.vfmsac.vv v13, v24, v0, v0.t	# d7160cb8
	th.vfmsub.vf v16, fs0, v0, v0.t	# 575804a8
	th.vfmsub.vf v26, ft9, v12, v0.t	# 57ddcea8
	th.vfmsub.vf v0, ft6, v7	# 575073aa
	th.vfmsub.vf v11, ft0, v19	# d75530ab
	th.vfmsub.vv v11, v2, v16, v0.t	# d71501a9
	th.vfmsub.vv v14, v3, v8, v0.t	# 579781a8
	th.vfmsub.vv v14, v25, v0, v0.t	# 57970ca8
	th.vfmsub.vv v9, v6, v9	# d71493aa
	th.vfmul.vf v8, v2, ft2	# 57542192
	th.vfmul.vf v12, v26, ft2	# 5756a193
	th.vfmul.vf v13, v0, ft4	# d7560292
	th.vfmul.vf v16, v16, ft0	# 57580093
	th.vfmul.vv v7, v0, v8, v0.t	# d7130490
	th.vfmul.vv v10, v8, v23	# 57958b92
	th.vfmul.vv v16, v28, v8, v0.t	# 5718c491
	th.vfmul.vv v7, v2, v2	# d7132192
	th.vfmv.f.s fs1, v11	# d714b032
	th.vfmv.f.s fs1, v2	# d7142032
	th.vfmv.f.s ft2, v29	# 5711d033
	th.vfmv.f.s ft0, v2	# 57102032
	th.vfmv.s.f v2, fs5	# 57d10a36
	th.vfmv.s.f v23, ft2	# d75b0136
	th.vfmv.s.f v2, fs11	# 57d10d36
	th.vfmv.s.f v27, fs11	# d7dd0d36
	th.vfmv.v.f v2, fs10	# 57510d5e
	th.vfmv.v.f v2, ft2	# 5751015e
	th.vfmv.v.f v0, ft2	# 5750015e
	th.vfmv.v.f v24, fa4	# 575c075e
	th.vfncvt.f.f.v v24, v0	# 571c0a8a
	th.vfncvt.f.f.v v22, v24	# 571b8a8b
	th.vfncvt.f.f.v v12, v26, v0.t	# 5716aa89
	th.vfncvt.f.f.v v14, v14	# 5717ea8a
	th.vfncvt.f.x.v v2, v9, v0.t	# 57919988
	th.vfncvt.f.x.v v11, v2	# d795298a
	th.vfncvt.f.x.v v24, v2	# 579c298a
	th.vfncvt.f.x.v v29, v2	# d79e298a
	th.vfncvt.f.xu.v v28, v2, v0.t	# 571e2988
	th.vfncvt.f.xu.v v0, v0	# 5710098a
	th.vfncvt.f.xu.v v17, v0	# d718098a
	th.vfncvt.f.xu.v v24, v24	# 571c898b
	th.vfncvt.x.f.v v11, v2, v0.t	# d7952888
	th.vfncvt.x.f.v v2, v12, v0.t	# 5791c888
	th.vfncvt.x.f.v v0, v2, v0.t	# 57902888
	th.vfncvt.x.f.v v0, v3	# 5790388a
	th.vfncvt.xu.f.v v21, v0	# d71a088a
	th.vfncvt.xu.f.v v24, v8, v0.t	# 571c8888
	th.vfncvt.xu.f.v v5, v23, v0.t	# d7127889
	th.vfncvt.xu.f.v v0, v0, v0.t	# 57100888
	th.vfneg.v v28, v0	# 571e0026
	th.vfneg.v v0, v2	# 57102126
	th.vfneg.v v1, v0	# d7100026
	th.vfneg.v v0, v18, v0.t	# 57102925
	th.vfnmacc.vf v0, fa6, v29	# 5750d8b7
	th.vfnmacc.vf v4, ft0, v0	# 575200b6
	th.vfnmacc.vf v16, fa0, v30, v0.t	# 5758e5b5
	th.vfnmacc.vf v11, fs5, v2, v0.t	# d7d52ab4
	th.vfnmacc.vv v24, v26, v0	# 571c0db6
	th.vfnmacc.vv v15, v14, v14, v0.t	# d717e7b4
	th.vfnmacc.vv v8, v26, v26	# 5714adb7
	th.vfnmacc.vv v13, v7, v2, v0.t	# d79623b4
	th.vfnmadd.vf v25, fa0, v1	# d75c15a6
	th.vfnmadd.vf v0, ft0, v12	# 5750c0a6
	th.vfnmadd.vf v24, fs7, v2, v0.t	# 57dc2ba4
	th.vfnmadd.vf v19, fs9, v0, v0.t	# d7d90ca4
	th.vfnmadd.vv v27, v27, v9	# d79d9da6
	th.vfnmadd.vv v10, v2, v12, v0.t	# 5715c1a4
	th.vfnmadd.vv v9, v9, v1	# d79414a6
	th.vfnmadd.vv v11, v3, v2	# d79521a6
	th.vfnmsac.vf v12, ft0, v2	# 575620be
	th.vfnmsac.vf v11, fa1, v30	# d7d5e5bf
	th.vfnmsac.vf v23, ft2, v2	# d75b21be
	th.vfnmsac.vf v15, ft0, v24	# d75780bf
	th.vfnmsac.vv v0, v19, v0, v0.t	# 579009bc
	th.vfnmsac.vv v9, v2, v16	# d71401bf
	th.vfnmsac.vv v11, v10, v30, v0.t	# d715e5bd
	th.vfnmsac.vv v14, v19, v10	# 5797a9be
	th.vfnmsub.vf v11, fs2, v11	# d755b9ae
	th.vfnmsub.vf v25, ft2, v16	# d75c01af
	th.vfnmsub.vf v10, fa6, v16	# 575508af
	th.vfnmsub.vf v25, ft0, v2	# d75c20ae
	th.vfnmsub.vv v2, v24, v8	# 57118cae
	th.vfnmsub.vv v14, v14, v14	# 5717e7ae
	th.vfnmsub.vv v11, v0, v16	# d71500af
	th.vfnmsub.vv v25, v0, v7, v0.t	# d71c70ac
	th.vfrdiv.vf v13, v13, fa6, v0.t	# d756d884
	th.vfrdiv.vf v8, v0, fs5	# 57d40a86
	th.vfrdiv.vf v10, v7, ft3	# 57d57186
	th.vfrdiv.vf v2, v8, fa3, v0.t	# 57d18684
	th.vfredmax.vs v12, v11, v12, v0.t	# 5716b61c
	th.vfredmax.vs v4, v12, v0, v0.t	# 5712c01c
	th.vfredmax.vs v25, v28, v2	# d71cc11f
	th.vfredmax.vs v4, v14, v27	# 5792ed1e
	th.vfredmin.vs v18, v22, v8	# 57196417
	th.vfredmin.vs v25, v16, v2	# d71c0117
	th.vfredmin.vs v8, v11, v8	# 5714b416
	th.vfredmin.vs v26, v2, v26	# 571d2d16
	th.vfredosum.vs v0, v2, v24	# 57102c0e
	th.vfredosum.vs v0, v28, v9	# 5790c40f
	th.vfredosum.vs v13, v12, v2	# d716c10e
	th.vfredosum.vs v24, v2, v30, v0.t	# 571c2f0c
	th.vfredsum.vs v24, v2, v10, v0.t	# 571c2504
	th.vfredsum.vs v25, v13, v2	# d71cd106
	th.vfredsum.vs v10, v2, v0	# 57152006
	th.vfredsum.vs v28, v30, v28	# 571eee07
	th.vfrsub.vf v6, v22, fs9	# 57d36c9f
	th.vfrsub.vf v18, v0, fs7, v0.t	# 57d90b9c
	th.vfrsub.vf v0, v0, ft0	# 5750009e
	th.vfrsub.vf v2, v9, fs8	# 57519c9e
	th.vfsgnj.vf v24, v2, fs0	# 575c2422
	th.vfsgnj.vf v11, v2, fa3	# d7d52622
	th.vfsgnj.vf v0, v4, ft4, v0.t	# 57504220
	th.vfsgnj.vf v0, v0, fs2, v0.t	# 57500920
	th.vfsgnj.vv v27, v28, v28, v0.t	# d71dce21
	th.vfsgnj.vv v5, v7, v10, v0.t	# d7127520
	th.vfsgnj.vv v4, v12, v11, v0.t	# 5792c520
	th.vfsgnj.vv v1, v1, v1	# d7901022
	th.vfsgnjn.vf v2, v10, ft3, v0.t	# 57d1a124
	th.vfsgnjn.vf v2, v14, fa3, v0.t	# 57d1e624
	th.vfsgnjn.vf v26, v8, ft2	# 575d8126
	th.vfsgnjn.vf v1, v2, ft0	# d7502026
	th.vfsgnjn.vv v0, v8, v2	# 57108126
	th.vfsgnjn.vv v15, v15, v0, v0.t	# d717f024
	th.vfsgnjn.vv v31, v16, v1	# d79f0027
	th.vfsgnjn.vv v29, v24, v19, v0.t	# d79e8925
	th.vfsgnjx.vf v0, v8, ft3	# 57d0812a
	th.vfsgnjx.vf v26, v16, fa0, v0.t	# 575d0529
	th.vfsgnjx.vf v24, v0, ft2, v0.t	# 575c0128
	th.vfsgnjx.vf v13, v6, fa1, v0.t	# d7d66528
	th.vfsgnjx.vv v21, v2, v0	# d71a202a
	th.vfsgnjx.vv v2, v0, v17, v0.t	# 57910828
	th.vfsgnjx.vv v24, v15, v13	# 579cf62a
	th.vfsgnjx.vv v13, v29, v29, v0.t	# d796de29
	th.vfsqrt.v v2, v18, v0.t	# 5711208d
	th.vfsqrt.v v0, v0, v0.t	# 5710008c
	th.vfsqrt.v v14, v0	# 5717008e
	th.vfsqrt.v v4, v14, v0.t	# 5712e08c
	th.vfsub.vf v16, v2, ft2	# 5758210a
	th.vfsub.vf v16, v0, fs9, v0.t	# 57d80c08
	th.vfsub.vf v4, v27, fs7, v0.t	# 57d2bb09
	th.vfsub.vf v0, v0, ft0	# 5750000a
	th.vfsub.vv v2, v27, v13, v0.t	# 5791b609
	th.vfsub.vv v11, v2, v13, v0.t	# d7952608
	th.vfsub.vv v2, v10, v1, v0.t	# 5791a008
	th.vfsub.vv v8, v0, v27, v0.t	# 57940d08
	th.vfwadd.vf v9, v0, ft6, v0.t	# d75403c0
	th.vfwadd.vf v9, v13, fa3	# d7d4d6c2
	th.vfwadd.vf v15, v12, ft2, v0.t	# d757c1c0
	th.vfwadd.vf v2, v26, ft3	# 57d1a1c3
	th.vfwadd.vv v2, v16, v2, v0.t	# 571101c1
	th.vfwadd.vv v2, v24, v8, v0.t	# 571184c1
	th.vfwadd.vv v0, v2, v25	# 57902cc2
	th.vfwadd.vv v9, v11, v8, v0.t	# d714b4c0
	th.vfwadd.wf v0, v10, ft2, v0.t	# 5750a1d0
	th.vfwadd.wf v24, v3, fs7	# 57dc3bd2
	th.vfwadd.wf v12, v11, ft9, v0.t	# 57d6bed0
	th.vfwadd.wf v1, v23, ft0	# d75070d3
	th.vfwadd.wv v23, v6, v24	# d71b6cd2
	th.vfwadd.wv v0, v17, v0, v0.t	# 571010d1
	th.vfwadd.wv v14, v14, v24	# 5717ecd2
	th.vfwadd.wv v29, v25, v13	# d79e96d3
	th.vfwcvt.f.f.v v7, v13, v0.t	# d713d688
	th.vfwcvt.f.f.v v0, v11, v0.t	# 5710b688
	th.vfwcvt.f.f.v v8, v8	# 5714868a
	th.vfwcvt.f.f.v v7, v7, v0.t	# d7137688
	th.vfwcvt.f.x.v v0, v21	# 5790558b
	th.vfwcvt.f.x.v v20, v15, v0.t	# 579af588
	th.vfwcvt.f.x.v v10, v10	# 5795a58a
	th.vfwcvt.f.x.v v2, v2	# 5791258a
	th.vfwcvt.f.xu.v v24, v24, v0.t	# 571c8589
	th.vfwcvt.f.xu.v v23, v2	# d71b258a
	th.vfwcvt.f.xu.v v0, v2	# 5710258a
	th.vfwcvt.f.xu.v v14, v1, v0.t	# 57171588
	th.vfwcvt.x.f.v v6, v6	# 5793648a
	th.vfwcvt.x.f.v v2, v0, v0.t	# 57910488
	th.vfwcvt.x.f.v v22, v0, v0.t	# 579b0488
	th.vfwcvt.x.f.v v2, v9, v0.t	# 57919488
	th.vfwcvt.xu.f.v v12, v2, v0.t	# 57162488
	th.vfwcvt.xu.f.v v21, v8, v0.t	# d71a8488
	th.vfwcvt.xu.f.v v24, v0	# 571c048a
	th.vfwcvt.xu.f.v v0, v30, v0.t	# 5710e489
	th.vfwmacc.vf v14, fa4, v0	# 575707f2
	th.vfwmacc.vf v7, ft8, v0, v0.t	# d7530ef0
	th.vfwmacc.vf v20, fs8, v9, v0.t	# 575a9cf0
	th.vfwmacc.vf v29, ft2, v29	# d75ed1f3
	th.vfwmacc.vv v7, v4, v2, v0.t	# d71322f0
	th.vfwmacc.vv v2, v2, v30, v0.t	# 5711e1f1
	th.vfwmacc.vv v0, v9, v14	# 5790e4f2
	th.vfwmacc.vv v16, v26, v0, v0.t	# 57180df0
	th.vfwmsac.vf v2, ft0, v0	# 575100fa
	th.vfwmsac.vf v2, ft5, v22	# 57d162fb
	th.vfwmsac.vf v2, ft9, v1, v0.t	# 57d11ef8
	th.vfwmsac.vf v18, fs8, v24	# 57598cfb
	th.vfwmsac.vv v0, v10, v7	# 571075fa
	th.vfwmsac.vv v0, v19, v0	# 579009fa
	th.vfwmsac.vv v9, v16, v11	# d714b8fa
	th.vfwmsac.vv v0, v15, v3, v0.t	# 579037f8
	th.vfwmul.vf v0, v22, fs0, v0.t	# 575064e1
	th.vfwmul.vf v16, v30, ft0	# 5758e0e3
	th.vfwmul.vf v0, v24, ft1, v0.t	# 57d080e1
	th.vfwmul.vf v24, v10, ft2, v0.t	# 575ca1e0
	th.vfwmul.vv v2, v0, v2	# 571101e2
	th.vfwmul.vv v13, v2, v16, v0.t	# d71628e0
	th.vfwmul.vv v10, v17, v17, v0.t	# 579518e1
	th.vfwmul.vv v4, v2, v9, v0.t	# 579224e0
	th.vfwnmacc.vf v2, fa3, v26, v0.t	# 57d1a6f5
	th.vfwnmacc.vf v6, ft0, v16, v0.t	# 575300f5
	th.vfwnmacc.vf v2, ft9, v9	# 57d19ef6
	th.vfwnmacc.vf v17, fa4, v29	# d758d7f7
	th.vfwnmacc.vv v10, v2, v12	# 5715c1f6
	th.vfwnmacc.vv v21, v21, v22	# d79a6af7
	th.vfwnmacc.vv v2, v0, v16	# 571100f7
	th.vfwnmacc.vv v23, v10, v10, v0.t	# d71ba5f4
	th.vfwnmsac.vf v22, fa7, v2, v0.t	# 57db28fc
	th.vfwnmsac.vf v2, fs6, v0	# 57510bfe
	th.vfwnmsac.vf v19, fs0, v31	# d759f4ff
	th.vfwnmsac.vf v22, ft2, v2	# 575b21fe
	th.vfwnmsac.vv v21, v14, v0, v0.t	# d71a07fc
	th.vfwnmsac.vv v24, v2, v0	# 571c01fe
	th.vfwnmsac.vv v31, v24, v16, v0.t	# d71f0cfd
	th.vfwnmsac.vv v12, v0, v12, v0.t	# 5716c0fc
	th.vfwredosum.vs v2, v4, v1, v0.t	# 579140cc
	th.vfwredosum.vs v24, v27, v27, v0.t	# 579cbdcd
	th.vfwredosum.vs v19, v22, v22, v0.t	# d7196bcd
	th.vfwredosum.vs v2, v10, v0	# 5711a0ce
	th.vfwredsum.vs v18, v0, v24, v0.t	# 57190cc4
	th.vfwredsum.vs v0, v0, v8	# 571004c6
	th.vfwredsum.vs v10, v18, v29	# 57952ec7
	th.vfwredsum.vs v27, v7, v11	# d79d75c6
	th.vfwsub.vf v8, v2, fs4	# 57542aca
	th.vfwsub.vf v15, v0, fa4, v0.t	# d75707c8
	th.vfwsub.vf v2, v1, ft1, v0.t	# 57d110c8
	th.vfwsub.vf v20, v13, fs4	# 575adaca
	th.vfwsub.vv v2, v14, v14, v0.t	# 5711e7c8
	th.vfwsub.vv v0, v2, v0, v0.t	# 571020c8
	th.vfwsub.vv v9, v0, v31	# d7940fca
	th.vfwsub.vv v22, v14, v2	# 571be1ca
	th.vfwsub.wf v1, v7, fs1, v0.t	# d7d074d8
	th.vfwsub.wf v23, v6, fs0	# d75b64da
	th.vfwsub.wf v22, v2, fa1, v0.t	# 57db25d8
	th.vfwsub.wf v22, v16, fa5, v0.t	# 57db07d9
	th.vfwsub.wv v25, v25, v25	# d79c9cdb
	th.vfwsub.wv v2, v18, v2, v0.t	# 571121d9
	th.vfwsub.wv v4, v2, v8, v0.t	# 571224d8
	th.vfwsub.wv v0, v0, v0, v0.t	# 571000d8
	th.vid.v v28	# 57ae085a
	th.vid.v v10	# 57a5085a
	th.vid.v v10, v0.t	# 57a50858
	th.vid.v v0, v0.t	# 57a00858
	th.viota.m v8, v0, v0.t	# 57240858
	th.viota.m v18, v18, v0.t	# 57292859
	th.viota.m v10, v15	# 5725f85a
	th.viota.m v30, v17	# 572f185b
	th.vlb.v v0, 0(ra), v0.t	# 07800010
	th.vlb.v v11, 0(a0), v0.t	# 87050510
	th.vlb.v v7, 0(s5)	# 87830a12
	th.vlb.v v11, 0(s0), v0.t	# 87050410
	th.vlbff.v v14, 0(a4), v0.t	# 07070711
	th.vlbff.v v0, 0(zero), v0.t	# 07000011
	th.vlbff.v v0, 0(a2)	# 07000613
	th.vlbff.v v8, 0(sp)	# 07040113
	th.vlbu.v v14, 0(zero)	# 07070002
	th.vlbu.v v31, 0(t6)	# 878f0f02
	th.vlbu.v v2, 0(a6), v0.t	# 07010800
	th.vlbu.v v18, 0(s0), v0.t	# 07090400
	th.vlbuff.v v8, 0(a2), v0.t	# 07040601
	th.vlbuff.v v16, 0(t0)	# 07880203
	th.vlbuff.v v16, 0(s0), v0.t	# 07080401
	th.vlbuff.v v15, 0(t1)	# 87070303
	th.vle.v v24, 0(s0), v0.t	# 077c0400
	th.vle.v v15, 0(a0), v0.t	# 87770500
	th.vle.v v0, 0(sp), v0.t	# 07700100
	th.vle.v v20, 0(s0)	# 077a0402
	th.vleff.v v2, 0(a1), v0.t	# 07f10501
	th.vleff.v v2, 0(t5)	# 07710f03
	th.vleff.v v15, 0(zero)	# 87770003
	th.vleff.v v26, 0(a1)	# 07fd0503
	th.vlh.v v10, 0(s0), v0.t	# 07550410
	th.vlh.v v31, 0(t3)	# 875f0e12
	th.vlh.v v2, 0(a6), v0.t	# 07510810
	th.vlh.v v29, 0(zero), v0.t	# 875e0010
	th.vlhff.v v1, 0(s1), v0.t	# 87d00411
	th.vlhff.v v21, 0(t4), v0.t	# 87da0e11
	th.vlhff.v v13, 0(sp), v0.t	# 87560111
	th.vlhff.v v28, 0(zero)	# 075e0013
	th.vlhu.v v2, 0(s10), v0.t	# 07510d00
	th.vlhu.v v2, 0(s4), v0.t	# 07510a00
	th.vlhu.v v12, 0(a5)	# 07d60702
	th.vlhu.v v0, 0(sp), v0.t	# 07500100
	th.vlhuff.v v2, 0(a3), v0.t	# 07d10601
	th.vlhuff.v v10, 0(a0)	# 07550503
	th.vlhuff.v v13, 0(s0)	# 87560403
	th.vlhuff.v v17, 0(s8), v0.t	# 87580c01
	th.vlsb.v v2, 0(zero), a2, v0.t	# 0701c018
	th.vlsb.v v14, 0(s6), sp, v0.t	# 07072b18
	th.vlsb.v v0, 0(sp), s8, v0.t	# 07008119
	th.vlsb.v v26, 0(s10), s10, v0.t	# 070dad19
	th.vlsbu.v v11, 0(a5), s1, v0.t	# 87859708
	th.vlsbu.v v22, 0(s8), a3, v0.t	# 070bdc08
	th.vlsbu.v v0, 0(sp), a6	# 0700010b
	th.vlsbu.v v12, 0(s11), zero	# 07860d0a
	th.vlse.v v16, 0(s4), a6, v0.t	# 07780a09
	th.vlse.v v8, 0(t0), zero, v0.t	# 07f40208
	th.vlse.v v24, 0(s1), s6, v0.t	# 07fc6409
	th.vlse.v v0, 0(a7), s7	# 07f0780b
	th.vlseg2b.v v18, 0(zero), v0.t	# 07090030
	th.vlseg2b.v v15, 0(zero), v0.t	# 87070030
	th.vlseg2b.v v7, 0(s4), v0.t	# 87030a30
	th.vlseg2b.v v13, 0(a3)	# 87860632
	th.vlseg2bff.v v2, 0(sp)	# 07010133
	th.vlseg2bff.v v27, 0(s6)	# 870d0b33
	th.vlseg2bff.v v27, 0(s1)	# 878d0433
	th.vlseg2bff.v v2, 0(t5)	# 07010f33
	th.vlseg2bu.v v2, 0(a1)	# 07810522
	th.vlseg2bu.v v0, 0(t0), v0.t	# 07800220
	th.vlseg2bu.v v0, 0(sp), v0.t	# 07000120
	th.vlseg2bu.v v8, 0(t1)	# 07040322
	th.vlseg2buff.v v15, 0(t2), v0.t	# 87870321
	th.vlseg2buff.v v24, 0(a2)	# 070c0623
	th.vlseg2buff.v v18, 0(s4), v0.t	# 07090a21
	th.vlseg2buff.v v24, 0(zero), v0.t	# 070c0021
	th.vlseg2e.v v0, 0(zero)	# 07700022
	th.vlseg2e.v v28, 0(zero)	# 077e0022
	th.vlseg2e.v v15, 0(zero)	# 87770022
	th.vlseg2e.v v0, 0(zero)	# 07700022
	th.vlseg2eff.v v23, 0(s8)	# 877b0c23
	th.vlseg2eff.v v14, 0(gp), v0.t	# 07f70121
	th.vlseg2eff.v v14, 0(s7), v0.t	# 07f70b21
	th.vlseg2eff.v v24, 0(zero)	# 077c0023
	th.vlseg2h.v v8, 0(sp), v0.t	# 07540130
	th.vlseg2h.v v31, 0(sp)	# 875f0132
	th.vlseg2h.v v5, 0(a2)	# 87520632
	th.vlseg2h.v v7, 0(s1)	# 87d30432
	th.vlseg2hff.v v0, 0(a0)	# 07500533
	th.vlseg2hff.v v26, 0(t1), v0.t	# 075d0331
	th.vlseg2hff.v v28, 0(s8)	# 075e0c33
	th.vlseg2hff.v v18, 0(sp)	# 07590133
	th.vlseg2hu.v v13, 0(s6), v0.t	# 87560b20
	th.vlseg2hu.v v12, 0(a0)	# 07560522
	th.vlseg2hu.v v0, 0(a3), v0.t	# 07d00620
	th.vlseg2hu.v v2, 0(s8)	# 07510c22
	th.vlseg2huff.v v18, 0(a3)	# 07d90623
	th.vlseg2huff.v v2, 0(gp), v0.t	# 07d10121
	th.vlseg2huff.v v28, 0(s9)	# 07de0c23
	th.vlseg2huff.v v2, 0(a2), v0.t	# 07510621
	th.vlseg2w.v v0, 0(a6), v0.t	# 07600830
	th.vlseg2w.v v2, 0(a1), v0.t	# 07e10530
	th.vlseg2w.v v17, 0(s9), v0.t	# 87e80c30
	th.vlseg2w.v v24, 0(a5), v0.t	# 07ec0730
	th.vlseg2wff.v v27, 0(t4), v0.t	# 87ed0e31
	th.vlseg2wff.v v2, 0(gp)	# 07e10133
	th.vlseg2wff.v v16, 0(a6)	# 07680833
	th.vlseg2wff.v v2, 0(sp)	# 07610133
	th.vlseg2wu.v v8, 0(a2)	# 07640622
	th.vlseg2wu.v v4, 0(a6), v0.t	# 07620820
	th.vlseg2wu.v v4, 0(s8)	# 07620c22
	th.vlseg2wu.v v31, 0(zero)	# 876f0022
	th.vlseg2wuff.v v24, 0(tp)	# 076c0223
	th.vlseg2wuff.v v31, 0(t6), v0.t	# 87ef0f21
	th.vlseg2wuff.v v10, 0(s11)	# 07e50d23
	th.vlseg2wuff.v v28, 0(sp), v0.t	# 076e0121
	th.vlseg3b.v v11, 0(sp)	# 87050152
	th.vlseg3b.v v13, 0(zero), v0.t	# 87060050
	th.vlseg3b.v v13, 0(gp)	# 87860152
	th.vlseg3b.v v8, 0(a1)	# 07840552
	th.vlseg3bff.v v14, 0(a7), v0.t	# 07870851
	th.vlseg3bff.v v15, 0(a2)	# 87070653
	th.vlseg3bff.v v15, 0(a0), v0.t	# 87070551
	th.vlseg3bff.v v0, 0(a7)	# 07800853
	th.vlseg3bu.v v9, 0(s11), v0.t	# 87840d40
	th.vlseg3bu.v v28, 0(s0), v0.t	# 070e0440
	th.vlseg3bu.v v1, 0(ra)	# 87800042
	th.vlseg3bu.v v8, 0(sp)	# 07040142
	th.vlseg3buff.v v0, 0(a2)	# 07000643
	th.vlseg3buff.v v0, 0(s5)	# 07800a43
	th.vlseg3buff.v v0, 0(s4)	# 07000a43
	th.vlseg3buff.v v2, 0(s10)	# 07010d43
	th.vlseg3e.v v4, 0(zero)	# 07720042
	th.vlseg3e.v v0, 0(zero), v0.t	# 07700040
	th.vlseg3e.v v23, 0(s7)	# 87fb0b42
	th.vlseg3e.v v2, 0(zero), v0.t	# 07710040
	th.vlseg3eff.v v13, 0(zero), v0.t	# 87760041
	th.vlseg3eff.v v2, 0(s0)	# 07710443
	th.vlseg3eff.v v0, 0(a6)	# 07700843
	th.vlseg3eff.v v0, 0(s1)	# 07f00443
	th.vlseg3h.v v8, 0(zero)	# 07540052
	th.vlseg3h.v v3, 0(s9)	# 87d10c52
	th.vlseg3h.v v6, 0(a5), v0.t	# 07d30750
	th.vlseg3h.v v27, 0(t2), v0.t	# 87dd0350
	th.vlseg3hff.v v9, 0(a6)	# 87540853
	th.vlseg3hff.v v6, 0(s4)	# 07530a53
	th.vlseg3hff.v v16, 0(s2)	# 07580953
	th.vlseg3hff.v v31, 0(t6)	# 87df0f53
	th.vlseg3hu.v v6, 0(s8), v0.t	# 07530c40
	th.vlseg3hu.v v5, 0(a3)	# 87d20642
	th.vlseg3hu.v v16, 0(s8), v0.t	# 07580c40
	th.vlseg3hu.v v0, 0(zero), v0.t	# 07500040
	th.vlseg3huff.v v12, 0(zero)	# 07560043
	th.vlseg3huff.v v12, 0(s10)	# 07560d43
	th.vlseg3huff.v v12, 0(zero), v0.t	# 07560041
	th.vlseg3huff.v v0, 0(t2)	# 07d00343
	th.vlseg3w.v v8, 0(sp)	# 07640152
	th.vlseg3w.v v30, 0(zero)	# 076f0052
	th.vlseg3w.v v5, 0(zero)	# 87620052
	th.vlseg3w.v v0, 0(s11)	# 07e00d52
	th.vlseg3wff.v v2, 0(s0), v0.t	# 07610451
	th.vlseg3wff.v v2, 0(zero), v0.t	# 07610051
	th.vlseg3wff.v v30, 0(s8), v0.t	# 076f0c51
	th.vlseg3wff.v v16, 0(sp)	# 07680153
	th.vlseg3wu.v v24, 0(a6), v0.t	# 076c0840
	th.vlseg3wu.v v16, 0(a6), v0.t	# 07680840
	th.vlseg3wu.v v23, 0(zero)	# 876b0042
	th.vlseg3wu.v v1, 0(zero)	# 87600042
	th.vlseg3wuff.v v13, 0(sp), v0.t	# 87660141
	th.vlseg3wuff.v v6, 0(zero), v0.t	# 07630041
	th.vlseg3wuff.v v26, 0(a2), v0.t	# 076d0641
	th.vlseg3wuff.v v10, 0(zero)	# 07650043
	th.vlseg4b.v v0, 0(a4), v0.t	# 07000770
	th.vlseg4b.v v19, 0(a6)	# 87090872
	th.vlseg4b.v v31, 0(a0), v0.t	# 870f0570
	th.vlseg4b.v v2, 0(s0), v0.t	# 07010470
	th.vlseg4bff.v v28, 0(sp), v0.t	# 070e0171
	th.vlseg4bff.v v24, 0(s8), v0.t	# 070c0c71
	th.vlseg4bff.v v6, 0(t1)	# 07030373
	th.vlseg4bff.v v0, 0(a6)	# 07000873
	th.vlseg4bu.v v20, 0(s4)	# 070a0a62
	th.vlseg4bu.v v0, 0(zero), v0.t	# 07000060
	th.vlseg4bu.v v29, 0(t4), v0.t	# 878e0e60
	th.vlseg4bu.v v0, 0(sp), v0.t	# 07000160
	th.vlseg4buff.v v21, 0(t6), v0.t	# 878a0f61
	th.vlseg4buff.v v2, 0(a6), v0.t	# 07010861
	th.vlseg4buff.v v0, 0(sp)	# 07000163
	th.vlseg4buff.v v2, 0(zero)	# 07010063
	th.vlseg4e.v v12, 0(sp), v0.t	# 07760160
	th.vlseg4e.v v8, 0(s3), v0.t	# 07f40960
	th.vlseg4e.v v10, 0(t4)	# 07f50e62
	th.vlseg4e.v v2, 0(s11), v0.t	# 07f10d60
	th.vlseg4eff.v v0, 0(s7), v0.t	# 07f00b61
	th.vlseg4eff.v v0, 0(s0), v0.t	# 07700461
	th.vlseg4eff.v v24, 0(s0)	# 077c0463
	th.vlseg4eff.v v2, 0(zero)	# 07710063
	th.vlseg4h.v v0, 0(sp), v0.t	# 07500170
	th.vlseg4h.v v3, 0(s10)	# 87510d72
	th.vlseg4h.v v11, 0(t5), v0.t	# 87550f70
	th.vlseg4h.v v15, 0(zero), v0.t	# 87570070
	th.vlseg4hff.v v13, 0(t5)	# 87560f73
	th.vlseg4hff.v v0, 0(a2), v0.t	# 07500671
	th.vlseg4hff.v v23, 0(sp), v0.t	# 875b0171
	th.vlseg4hff.v v21, 0(s5), v0.t	# 87da0a71
	th.vlseg4hu.v v17, 0(a0), v0.t	# 87580560
	th.vlseg4hu.v v9, 0(s4)	# 87540a62
	th.vlseg4hu.v v10, 0(zero), v0.t	# 07550060
	th.vlseg4hu.v v6, 0(zero), v0.t	# 07530060
	th.vlseg4huff.v v14, 0(sp), v0.t	# 07570161
	th.vlseg4huff.v v8, 0(s9), v0.t	# 07d40c61
	th.vlseg4huff.v v0, 0(zero), v0.t	# 07500061
	th.vlseg4huff.v v0, 0(a3)	# 07d00663
	th.vlseg4w.v v18, 0(t6)	# 07e90f72
	th.vlseg4w.v v29, 0(s10)	# 876e0d72
	th.vlseg4w.v v17, 0(s11)	# 87e80d72
	th.vlseg4w.v v7, 0(sp)	# 87630172
	th.vlseg4wff.v v31, 0(t6), v0.t	# 87ef0f71
	th.vlseg4wff.v v24, 0(sp)	# 076c0173
	th.vlseg4wff.v v14, 0(a3), v0.t	# 07e70671
	th.vlseg4wff.v v11, 0(tp), v0.t	# 87650271
	th.vlseg4wu.v v11, 0(s8), v0.t	# 87650c60
	th.vlseg4wu.v v12, 0(zero), v0.t	# 07660060
	th.vlseg4wu.v v10, 0(sp), v0.t	# 07650160
	th.vlseg4wu.v v8, 0(a1), v0.t	# 07e40560
	th.vlseg4wuff.v v0, 0(sp), v0.t	# 07600161
	th.vlseg4wuff.v v2, 0(a1), v0.t	# 07e10561
	th.vlseg4wuff.v v8, 0(sp)	# 07640163
	th.vlseg4wuff.v v24, 0(t1), v0.t	# 076c0361
	th.vlseg5b.v v0, 0(a3)	# 07800692
	th.vlseg5b.v v2, 0(a0), v0.t	# 07010590
	th.vlseg5b.v v6, 0(sp), v0.t	# 07030190
	th.vlseg5b.v v27, 0(zero), v0.t	# 870d0090
	th.vlseg5bff.v v2, 0(a5)	# 07810793
	th.vlseg5bff.v v20, 0(a3), v0.t	# 078a0691
	th.vlseg5bff.v v3, 0(t5), v0.t	# 87010f91
	th.vlseg5bff.v v27, 0(s3), v0.t	# 878d0991
	th.vlseg5bu.v v27, 0(tp)	# 870d0282
	th.vlseg5bu.v v0, 0(s0)	# 07000482
	th.vlseg5bu.v v2, 0(s4), v0.t	# 07010a80
	th.vlseg5bu.v v5, 0(t0), v0.t	# 87820280
	th.vlseg5buff.v v8, 0(s8)	# 07040c83
	th.vlseg5buff.v v2, 0(s6)	# 07010b83
	th.vlseg5buff.v v28, 0(t3), v0.t	# 070e0e81
	th.vlseg5buff.v v10, 0(s8), v0.t	# 07050c81
	th.vlseg5e.v v0, 0(s5), v0.t	# 07f00a80
	th.vlseg5e.v v14, 0(a0), v0.t	# 07770580
	th.vlseg5e.v v8, 0(s9)	# 07f40c82
	th.vlseg5e.v v30, 0(s1)	# 07ff0482
	th.vlseg5eff.v v16, 0(a4)	# 07780783
	th.vlseg5eff.v v12, 0(s9), v0.t	# 07f60c81
	th.vlseg5eff.v v2, 0(s4)	# 07710a83
	th.vlseg5eff.v v10, 0(t0), v0.t	# 07f50281
	th.vlseg5h.v v8, 0(s1), v0.t	# 07d40490
	th.vlseg5h.v v22, 0(s0), v0.t	# 075b0490
	th.vlseg5h.v v2, 0(s0)	# 07510492
	th.vlseg5h.v v24, 0(a1), v0.t	# 07dc0590
	th.vlseg5hff.v v2, 0(s10)	# 07510d93
	th.vlseg5hff.v v7, 0(a6), v0.t	# 87530891
	th.vlseg5hff.v v15, 0(zero), v0.t	# 87570091
	th.vlseg5hff.v v0, 0(a0)	# 07500593
	th.vlseg5hu.v v0, 0(a4), v0.t	# 07500780
	th.vlseg5hu.v v11, 0(zero), v0.t	# 87550080
	th.vlseg5hu.v v2, 0(sp)	# 07510182
	th.vlseg5hu.v v0, 0(a7)	# 07d00882
	th.vlseg5huff.v v21, 0(s3), v0.t	# 87da0981
	th.vlseg5huff.v v11, 0(s7)	# 87d50b83
	th.vlseg5huff.v v31, 0(zero), v0.t	# 875f0081
	th.vlseg5huff.v v11, 0(a7)	# 87d50883
	th.vlseg5w.v v16, 0(s3)	# 07e80992
	th.vlseg5w.v v2, 0(s2)	# 07610992
	th.vlseg5w.v v2, 0(sp)	# 07610192
	th.vlseg5w.v v0, 0(zero), v0.t	# 07600090
	th.vlseg5wff.v v7, 0(s1)	# 87e30493
	th.vlseg5wff.v v10, 0(t0)	# 07e50293
	th.vlseg5wff.v v25, 0(a3)	# 87ec0693
	th.vlseg5wff.v v9, 0(sp)	# 87640193
	th.vlseg5wu.v v17, 0(zero)	# 87680082
	th.vlseg5wu.v v28, 0(t3), v0.t	# 076e0e80
	th.vlseg5wu.v v12, 0(s4), v0.t	# 07660a80
	th.vlseg5wu.v v11, 0(s7), v0.t	# 87e50b80
	th.vlseg5wuff.v v8, 0(s0), v0.t	# 07640481
	th.vlseg5wuff.v v0, 0(sp)	# 07600183
	th.vlseg5wuff.v v8, 0(s4), v0.t	# 07640a81
	th.vlseg5wuff.v v9, 0(a3), v0.t	# 87e40681
	th.vlseg6b.v v0, 0(a5), v0.t	# 078007b0
	th.vlseg6b.v v4, 0(ra)	# 078200b2
	th.vlseg6b.v v2, 0(zero)	# 070100b2
	th.vlseg6b.v v8, 0(s9)	# 07840cb2
	th.vlseg6bff.v v2, 0(s1)	# 078104b3
	th.vlseg6bff.v v26, 0(s9)	# 078d0cb3
	th.vlseg6bff.v v18, 0(a6), v0.t	# 070908b1
	th.vlseg6bff.v v25, 0(s9)	# 878c0cb3
	th.vlseg6bu.v v11, 0(zero)	# 870500a2
	th.vlseg6bu.v v15, 0(s7), v0.t	# 87870ba0
	th.vlseg6bu.v v16, 0(sp)	# 070801a2
	th.vlseg6bu.v v5, 0(sp)	# 870201a2
	th.vlseg6buff.v v0, 0(s3), v0.t	# 078009a1
	th.vlseg6buff.v v18, 0(s2), v0.t	# 070909a1
	th.vlseg6buff.v v22, 0(a6)	# 070b08a3
	th.vlseg6buff.v v2, 0(zero)	# 070100a3
	th.vlseg6e.v v0, 0(s8)	# 07700ca2
	th.vlseg6e.v v5, 0(zero)	# 877200a2
	th.vlseg6e.v v2, 0(s5)	# 07f10aa2
	th.vlseg6e.v v11, 0(a4)	# 877507a2
	th.vlseg6eff.v v25, 0(sp)	# 877c01a3
	th.vlseg6eff.v v19, 0(zero), v0.t	# 877900a1
	th.vlseg6eff.v v23, 0(zero), v0.t	# 877b00a1
	th.vlseg6eff.v v0, 0(zero)	# 077000a3
	th.vlseg6h.v v0, 0(a3)	# 07d006b2
	th.vlseg6h.v v24, 0(s8)	# 075c0cb2
	th.vlseg6h.v v9, 0(a7)	# 87d408b2
	th.vlseg6h.v v13, 0(s3), v0.t	# 87d609b0
	th.vlseg6hff.v v11, 0(a1)	# 87d505b3
	th.vlseg6hff.v v0, 0(a5), v0.t	# 07d007b1
	th.vlseg6hff.v v0, 0(s1), v0.t	# 07d004b1
	th.vlseg6hff.v v22, 0(sp)	# 075b01b3
	th.vlseg6hu.v v12, 0(zero)	# 075600a2
	th.vlseg6hu.v v2, 0(tp), v0.t	# 075102a0
	th.vlseg6hu.v v16, 0(a6), v0.t	# 075808a0
	th.vlseg6hu.v v24, 0(a4)	# 075c07a2
	th.vlseg6huff.v v9, 0(zero)	# 875400a3
	th.vlseg6huff.v v19, 0(a3), v0.t	# 87d906a1
	th.vlseg6huff.v v11, 0(zero)	# 875500a3
	th.vlseg6huff.v v0, 0(zero), v0.t	# 075000a1
	th.vlseg6w.v v2, 0(zero), v0.t	# 076100b0
	th.vlseg6w.v v29, 0(t6)	# 87ee0fb2
	th.vlseg6w.v v16, 0(a3), v0.t	# 07e806b0
	th.vlseg6w.v v0, 0(a3), v0.t	# 07e006b0
	th.vlseg6wff.v v0, 0(s3)	# 07e009b3
	th.vlseg6wff.v v24, 0(s10), v0.t	# 076c0db1
	th.vlseg6wff.v v0, 0(s0)	# 076004b3
	th.vlseg6wff.v v5, 0(ra), v0.t	# 87e200b1
	th.vlseg6wu.v v3, 0(sp), v0.t	# 876101a0
	th.vlseg6wu.v v2, 0(t0)	# 07e102a2
	th.vlseg6wu.v v0, 0(sp)	# 076001a2
	th.vlseg6wu.v v24, 0(s11), v0.t	# 07ec0da0
	th.vlseg6wuff.v v2, 0(a1)	# 07e105a3
	th.vlseg6wuff.v v11, 0(t6)	# 87e50fa3
	th.vlseg6wuff.v v0, 0(sp), v0.t	# 076001a1
	th.vlseg6wuff.v v25, 0(s6), v0.t	# 876c0ba1
	th.vlseg7b.v v0, 0(s8)	# 07000cd2
	th.vlseg7b.v v20, 0(s4)	# 070a0ad2
	th.vlseg7b.v v8, 0(s8), v0.t	# 07040cd0
	th.vlseg7b.v v2, 0(sp), v0.t	# 070101d0
	th.vlseg7bff.v v0, 0(a7)	# 078008d3
	th.vlseg7bff.v v2, 0(s4), v0.t	# 07010ad1
	th.vlseg7bff.v v15, 0(ra)	# 878700d3
	th.vlseg7bff.v v7, 0(t0), v0.t	# 878302d1
	th.vlseg7bu.v v8, 0(a0), v0.t	# 070405c0
	th.vlseg7bu.v v0, 0(a0), v0.t	# 070005c0
	th.vlseg7bu.v v10, 0(a0), v0.t	# 070505c0
	th.vlseg7bu.v v27, 0(t1), v0.t	# 870d03c0
	th.vlseg7buff.v v27, 0(a6), v0.t	# 870d08c1
	th.vlseg7buff.v v28, 0(a2)	# 070e06c3
	th.vlseg7buff.v v29, 0(t4)	# 878e0ec3
	th.vlseg7buff.v v24, 0(s9), v0.t	# 078c0cc1
	th.vlseg7e.v v2, 0(a6), v0.t	# 077108c0
	th.vlseg7e.v v0, 0(a0), v0.t	# 077005c0
	th.vlseg7e.v v17, 0(s7)	# 87f80bc2
	th.vlseg7e.v v14, 0(zero)	# 077700c2
	th.vlseg7eff.v v0, 0(a5)	# 07f007c3
	th.vlseg7eff.v v8, 0(s0), v0.t	# 077404c1
	th.vlseg7eff.v v6, 0(sp), v0.t	# 077301c1
	th.vlseg7eff.v v0, 0(a7), v0.t	# 07f008c1
	th.vlseg7h.v v10, 0(sp), v0.t	# 075501d0
	th.vlseg7h.v v2, 0(zero)	# 075100d2
	th.vlseg7h.v v30, 0(a0)	# 075f05d2
	th.vlseg7h.v v2, 0(s6)	# 07510bd2
	th.vlseg7hff.v v0, 0(zero)	# 075000d3
	th.vlseg7hff.v v11, 0(a6), v0.t	# 875508d1
	th.vlseg7hff.v v0, 0(s5)	# 07d00ad3
	th.vlseg7hff.v v3, 0(s8), v0.t	# 87510cd1
	th.vlseg7hu.v v26, 0(s3)	# 07dd09c2
	th.vlseg7hu.v v2, 0(s3), v0.t	# 07d109c0
	th.vlseg7hu.v v24, 0(s8)	# 075c0cc2
	th.vlseg7hu.v v0, 0(zero)	# 075000c2
	th.vlseg7huff.v v2, 0(a3)	# 07d106c3
	th.vlseg7huff.v v2, 0(sp)	# 075101c3
	th.vlseg7huff.v v0, 0(sp)	# 075001c3
	th.vlseg7huff.v v1, 0(a2)	# 875006c3
	th.vlseg7w.v v26, 0(sp), v0.t	# 076d01d0
	th.vlseg7w.v v0, 0(s0), v0.t	# 076004d0
	th.vlseg7w.v v2, 0(a6)	# 076108d2
	th.vlseg7w.v v8, 0(s3)	# 07e409d2
	th.vlseg7wff.v v0, 0(tp), v0.t	# 076002d1
	th.vlseg7wff.v v14, 0(s11), v0.t	# 07e70dd1
	th.vlseg7wff.v v26, 0(s11), v0.t	# 07ed0dd1
	th.vlseg7wff.v v0, 0(s10), v0.t	# 07600dd1
	th.vlseg7wu.v v15, 0(s10)	# 87670dc2
	th.vlseg7wu.v v15, 0(zero), v0.t	# 876700c0
	th.vlseg7wu.v v0, 0(zero), v0.t	# 076000c0
	th.vlseg7wu.v v2, 0(tp), v0.t	# 076102c0
	th.vlseg7wuff.v v0, 0(s3)	# 07e009c3
	th.vlseg7wuff.v v8, 0(a6), v0.t	# 076408c1
	th.vlseg7wuff.v v9, 0(s1)	# 87e404c3
	th.vlseg7wuff.v v0, 0(s2)	# 076009c3
	th.vlseg8b.v v15, 0(sp)	# 870701f2
	th.vlseg8b.v v29, 0(a5)	# 878e07f2
	th.vlseg8b.v v19, 0(zero)	# 870900f2
	th.vlseg8b.v v0, 0(zero)	# 070000f2
	th.vlseg8bff.v v2, 0(a2), v0.t	# 070106f1
	th.vlseg8bff.v v25, 0(zero), v0.t	# 870c00f1
	th.vlseg8bff.v v0, 0(sp), v0.t	# 070001f1
	th.vlseg8bff.v v17, 0(s3), v0.t	# 878809f1
	th.vlseg8bu.v v26, 0(sp), v0.t	# 070d01e0
	th.vlseg8bu.v v22, 0(sp)	# 070b01e2
	th.vlseg8bu.v v14, 0(sp), v0.t	# 070701e0
	th.vlseg8bu.v v2, 0(ra)	# 078100e2
	th.vlseg8buff.v v20, 0(a6), v0.t	# 070a08e1
	th.vlseg8buff.v v15, 0(s6)	# 87070be3
	th.vlseg8buff.v v31, 0(sp)	# 870f01e3
	th.vlseg8buff.v v16, 0(s7), v0.t	# 07880be1
	th.vlseg8e.v v8, 0(sp), v0.t	# 077401e0
	th.vlseg8e.v v0, 0(a4)	# 077007e2
	th.vlseg8e.v v1, 0(sp), v0.t	# 877001e0
	th.vlseg8e.v v12, 0(a2)	# 077606e2
	th.vlseg8eff.v v17, 0(tp)	# 877802e3
	th.vlseg8eff.v v24, 0(s6), v0.t	# 077c0be1
	th.vlseg8eff.v v17, 0(a1)	# 87f805e3
	th.vlseg8eff.v v0, 0(zero)	# 077000e3
	th.vlseg8h.v v0, 0(s0), v0.t	# 075004f0
	th.vlseg8h.v v22, 0(a6), v0.t	# 075b08f0
	th.vlseg8h.v v24, 0(s0)	# 075c04f2
	th.vlseg8h.v v2, 0(zero)	# 075100f2
	th.vlseg8hff.v v15, 0(a4), v0.t	# 875707f1
	th.vlseg8hff.v v22, 0(zero)	# 075b00f3
	th.vlseg8hff.v v23, 0(a1), v0.t	# 87db05f1
	th.vlseg8hff.v v11, 0(zero)	# 875500f3
	th.vlseg8hu.v v6, 0(sp), v0.t	# 075301e0
	th.vlseg8hu.v v8, 0(zero)	# 075400e2
	th.vlseg8hu.v v2, 0(zero), v0.t	# 075100e0
	th.vlseg8hu.v v6, 0(s9), v0.t	# 07d30ce0
	th.vlseg8huff.v v0, 0(zero)	# 075000e3
	th.vlseg8huff.v v0, 0(zero)	# 075000e3
	th.vlseg8huff.v v18, 0(zero), v0.t	# 075900e1
	th.vlseg8huff.v v14, 0(a4), v0.t	# 075707e1
	th.vlseg8w.v v0, 0(t4)	# 07e00ef2
	th.vlseg8w.v v13, 0(a3)	# 87e606f2
	th.vlseg8w.v v22, 0(s6), v0.t	# 076b0bf0
	th.vlseg8w.v v0, 0(a1), v0.t	# 07e005f0
	th.vlseg8wff.v v24, 0(s2)	# 076c09f3
	th.vlseg8wff.v v8, 0(t4)	# 07e40ef3
	th.vlseg8wff.v v0, 0(tp)	# 076002f3
	th.vlseg8wff.v v2, 0(a6)	# 076108f3
	th.vlseg8wu.v v0, 0(t6)	# 07e00fe2
	th.vlseg8wu.v v2, 0(zero), v0.t	# 076100e0
	th.vlseg8wu.v v24, 0(s6)	# 076c0be2
	th.vlseg8wu.v v11, 0(s0), v0.t	# 876504e0
	th.vlseg8wuff.v v27, 0(s8), v0.t	# 876d0ce1
	th.vlseg8wuff.v v2, 0(zero), v0.t	# 076100e1
	th.vlseg8wuff.v v2, 0(sp)	# 076101e3
	th.vlseg8wuff.v v11, 0(a2), v0.t	# 876506e1
	th.vlsh.v v12, 0(s4), s4, v0.t	# 07564a19
	th.vlsh.v v23, 0(s5), s0	# 87db8a1a
	th.vlsh.v v2, 0(zero), a7	# 0751101b
	th.vlsh.v v12, 0(sp), s8	# 0756811b
	th.vlshu.v v6, 0(s0), a0, v0.t	# 0753a408
	th.vlshu.v v23, 0(s8), s8	# 875b8c0b
	th.vlshu.v v26, 0(s8), sp, v0.t	# 075d2c08
	th.vlshu.v v2, 0(a5), a5, v0.t	# 07d1f708
	th.vlsseg2b.v v27, 0(gp), a5	# 878df13a
	th.vlsseg2b.v v26, 0(s4), sp	# 070d2a3a
	th.vlsseg2b.v v9, 0(s10), zero	# 87040d3a
	th.vlsseg2b.v v25, 0(zero), s0	# 870c803a
	th.vlsseg2bu.v v2, 0(s6), zero, v0.t	# 07010b28
	th.vlsseg2bu.v v2, 0(zero), a3	# 0701d02a
	th.vlsseg2bu.v v24, 0(t3), s10	# 070cae2b
	th.vlsseg2bu.v v29, 0(s8), a2	# 870ecc2a
	th.vlsseg2e.v v2, 0(s3), s9	# 07f1992b
	th.vlsseg2e.v v7, 0(sp), zero, v0.t	# 87730128
	th.vlsseg2e.v v20, 0(a3), a0, v0.t	# 07faa628
	th.vlsseg2e.v v20, 0(a7), sp, v0.t	# 07fa2828
	th.vlsseg2h.v v2, 0(sp), s5, v0.t	# 07515139
	th.vlsseg2h.v v0, 0(a1), sp, v0.t	# 07d02538
	th.vlsseg2h.v v0, 0(sp), zero, v0.t	# 07500138
	th.vlsseg2h.v v0, 0(a4), sp, v0.t	# 07502738
	th.vlsseg2hu.v v16, 0(s8), s8, v0.t	# 07588c29
	th.vlsseg2hu.v v11, 0(t2), a3	# 87d5d32a
	th.vlsseg2hu.v v2, 0(s0), s4	# 0751442b
	th.vlsseg2hu.v v15, 0(a4), a4, v0.t	# 8757e728
	th.vlsseg2w.v v9, 0(t2), sp	# 87e4233a
	th.vlsseg2w.v v11, 0(t6), t6	# 87e5ff3b
	th.vlsseg2w.v v8, 0(gp), gp	# 07e4313a
	th.vlsseg2w.v v14, 0(a5), s1, v0.t	# 07e79738
	th.vlsseg2wu.v v2, 0(s8), zero	# 07610c2a
	th.vlsseg2wu.v v29, 0(s0), sp	# 876e242a
	th.vlsseg2wu.v v5, 0(t0), gp, v0.t	# 87e23228
	th.vlsseg2wu.v v0, 0(t0), zero	# 07e0022a
	th.vlsseg3b.v v0, 0(sp), zero, v0.t	# 07000158
	th.vlsseg3b.v v0, 0(t6), tp	# 07804f5a
	th.vlsseg3b.v v0, 0(a6), s0, v0.t	# 07008858
	th.vlsseg3b.v v16, 0(s8), s0	# 07088c5a
	th.vlsseg3bu.v v16, 0(a2), t4	# 0708d64b
	th.vlsseg3bu.v v8, 0(sp), s0	# 0704814a
	th.vlsseg3bu.v v2, 0(zero), s8, v0.t	# 07018049
	th.vlsseg3bu.v v9, 0(t6), a6	# 87840f4b
	th.vlsseg3e.v v2, 0(zero), s11, v0.t	# 0771b049
	th.vlsseg3e.v v2, 0(zero), a4	# 0771e04a
	th.vlsseg3e.v v16, 0(a5), gp, v0.t	# 07f83748
	th.vlsseg3e.v v16, 0(s0), t6, v0.t	# 0778f449
	th.vlsseg3h.v v0, 0(t0), t0, v0.t	# 07d05258
	th.vlsseg3h.v v28, 0(s2), t3	# 075ec95b
	th.vlsseg3h.v v23, 0(s7), t0	# 87db5b5a
	th.vlsseg3h.v v12, 0(a6), a7	# 0756185b
	th.vlsseg3hu.v v12, 0(a2), a2, v0.t	# 0756c648
	th.vlsseg3hu.v v10, 0(s1), zero	# 07d5044a
	th.vlsseg3hu.v v0, 0(s6), gp, v0.t	# 07503b48
	th.vlsseg3hu.v v2, 0(a1), ra, v0.t	# 07d11548
	th.vlsseg3w.v v6, 0(zero), a2, v0.t	# 0763c058
	th.vlsseg3w.v v2, 0(a1), s8	# 07e1855b
	th.vlsseg3w.v v1, 0(ra), zero, v0.t	# 87e00058
	th.vlsseg3w.v v27, 0(sp), t6, v0.t	# 876df159
	th.vlsseg3wu.v v10, 0(s9), a0	# 07e5ac4a
	th.vlsseg3wu.v v0, 0(tp), s8	# 0760824b
	th.vlsseg3wu.v v18, 0(zero), a5, v0.t	# 0769f048
	th.vlsseg3wu.v v15, 0(a2), zero, v0.t	# 87670648
	th.vlsseg4b.v v29, 0(t4), t4, v0.t	# 878ede79
	th.vlsseg4b.v v18, 0(zero), s5	# 0709507b
	th.vlsseg4b.v v13, 0(zero), s5, v0.t	# 87065079
	th.vlsseg4b.v v9, 0(a4), s3, v0.t	# 87043779
	th.vlsseg4bu.v v12, 0(sp), sp	# 0706216a
	th.vlsseg4bu.v v29, 0(s8), t4	# 870edc6b
	th.vlsseg4bu.v v28, 0(t3), a1, v0.t	# 070ebe68
	th.vlsseg4bu.v v19, 0(t3), t6, v0.t	# 8709fe69
	th.vlsseg4e.v v31, 0(s9), zero	# 87ff0c6a
	th.vlsseg4e.v v31, 0(s3), zero, v0.t	# 87ff0968
	th.vlsseg4e.v v25, 0(s8), s9	# 877c9c6b
	th.vlsseg4e.v v12, 0(s0), sp	# 0776246a
	th.vlsseg4h.v v15, 0(a3), a6	# 87d7067b
	th.vlsseg4h.v v15, 0(sp), s9, v0.t	# 87579179
	th.vlsseg4h.v v24, 0(sp), zero, v0.t	# 075c0178
	th.vlsseg4h.v v30, 0(ra), sp	# 07df207a
	th.vlsseg4hu.v v12, 0(a1), s9, v0.t	# 07d69569
	th.vlsseg4hu.v v0, 0(zero), s0, v0.t	# 07508068
	th.vlsseg4hu.v v19, 0(s3), s1	# 87d9996a
	th.vlsseg4hu.v v0, 0(ra), s7, v0.t	# 07d07069
	th.vlsseg4w.v v4, 0(s10), sp, v0.t	# 07622d78
	th.vlsseg4w.v v0, 0(s7), a6, v0.t	# 07e00b79
	th.vlsseg4w.v v14, 0(zero), a7, v0.t	# 07671079
	th.vlsseg4w.v v13, 0(sp), zero, v0.t	# 87660178
	th.vlsseg4wu.v v2, 0(zero), zero	# 0761006a
	th.vlsseg4wu.v v22, 0(zero), s1, v0.t	# 076b9068
	th.vlsseg4wu.v v2, 0(a5), ra	# 07e1176a
	th.vlsseg4wu.v v24, 0(s0), a1	# 076cb46a
	th.vlsseg5b.v v0, 0(a5), a5, v0.t	# 0780f798
	th.vlsseg5b.v v22, 0(a0), s1, v0.t	# 070b9598
	th.vlsseg5b.v v12, 0(zero), a5, v0.t	# 0706f098
	th.vlsseg5b.v v2, 0(t3), t0, v0.t	# 07015e98
	th.vlsseg5bu.v v19, 0(s6), zero, v0.t	# 87090b88
	th.vlsseg5bu.v v28, 0(zero), zero, v0.t	# 070e0088
	th.vlsseg5bu.v v14, 0(tp), a7	# 0707128b
	th.vlsseg5bu.v v12, 0(sp), t0	# 0706518a
	th.vlsseg5e.v v25, 0(a1), s9	# 87fc958b
	th.vlsseg5e.v v0, 0(t3), a6, v0.t	# 07700e89
	th.vlsseg5e.v v0, 0(a3), s1, v0.t	# 07f09688
	th.vlsseg5e.v v17, 0(a1), s0	# 87f8858a
	th.vlsseg5h.v v19, 0(t3), zero	# 87590e9a
	th.vlsseg5h.v v16, 0(t1), zero	# 0758039a
	th.vlsseg5h.v v12, 0(s0), s5, v0.t	# 07565499
	th.vlsseg5h.v v14, 0(zero), a1	# 0757b09a
	th.vlsseg5hu.v v4, 0(a7), tp	# 07d2488a
	th.vlsseg5hu.v v2, 0(s0), sp, v0.t	# 07512488
	th.vlsseg5hu.v v2, 0(s6), t6, v0.t	# 0751fb89
	th.vlsseg5hu.v v2, 0(sp), s1, v0.t	# 07519188
	th.vlsseg5w.v v10, 0(a0), zero, v0.t	# 07650598
	th.vlsseg5w.v v11, 0(t1), a2, v0.t	# 8765c398
	th.vlsseg5w.v v2, 0(t0), s9, v0.t	# 07e19299
	th.vlsseg5w.v v0, 0(a6), sp, v0.t	# 07602898
	th.vlsseg5wu.v v0, 0(t2), a1, v0.t	# 07e0b388
	th.vlsseg5wu.v v0, 0(s6), s0, v0.t	# 07608b88
	th.vlsseg5wu.v v8, 0(a0), t1, v0.t	# 07646588
	th.vlsseg5wu.v v2, 0(s1), sp	# 07e1248a
	th.vlsseg6b.v v28, 0(a0), s1	# 070e95ba
	th.vlsseg6b.v v3, 0(s0), t0, v0.t	# 870154b8
	th.vlsseg6b.v v11, 0(zero), sp, v0.t	# 870520b8
	th.vlsseg6b.v v0, 0(a3), a2, v0.t	# 0780c6b8
	th.vlsseg6bu.v v10, 0(s11), s8	# 07858dab
	th.vlsseg6bu.v v0, 0(s0), ra, v0.t	# 070014a8
	th.vlsseg6bu.v v30, 0(s3), zero	# 078f09aa
	th.vlsseg6bu.v v0, 0(t1), zero, v0.t	# 070003a8
	th.vlsseg6e.v v6, 0(s0), s0, v0.t	# 077384a8
	th.vlsseg6e.v v21, 0(a6), s8	# 877a88ab
	th.vlsseg6e.v v19, 0(a0), sp	# 877925aa
	th.vlsseg6e.v v0, 0(s8), s9	# 07709cab
	th.vlsseg6h.v v22, 0(zero), sp, v0.t	# 075b20b8
	th.vlsseg6h.v v0, 0(s0), t2	# 075074ba
	th.vlsseg6h.v v10, 0(a6), s0	# 075588ba
	th.vlsseg6h.v v8, 0(t1), t1	# 075463ba
	th.vlsseg6hu.v v31, 0(t1), s8, v0.t	# 875f83a9
	th.vlsseg6hu.v v30, 0(a1), s0	# 07df85aa
	th.vlsseg6hu.v v18, 0(a6), a5	# 0759f8aa
	th.vlsseg6hu.v v0, 0(s6), s8, v0.t	# 07508ba9
	th.vlsseg6w.v v26, 0(sp), s10, v0.t	# 076da1b9
	th.vlsseg6w.v v2, 0(zero), s1, v0.t	# 076190b8
	th.vlsseg6w.v v26, 0(a2), a3, v0.t	# 076dd6b8
	th.vlsseg6w.v v2, 0(a7), s8, v0.t	# 07e188b9
	th.vlsseg6wu.v v27, 0(s11), s7	# 87ed7dab
	th.vlsseg6wu.v v4, 0(tp), tp, v0.t	# 076242a8
	th.vlsseg6wu.v v2, 0(a1), zero, v0.t	# 07e105a8
	th.vlsseg6wu.v v24, 0(a4), a6, v0.t	# 076c07a9
	th.vlsseg7b.v v0, 0(t6), sp	# 07802fda
	th.vlsseg7b.v v13, 0(s1), t1, v0.t	# 878664d8
	th.vlsseg7b.v v0, 0(zero), zero	# 070000da
	th.vlsseg7b.v v16, 0(s0), a6	# 070804db
	th.vlsseg7bu.v v4, 0(zero), a5	# 0702f0ca
	th.vlsseg7bu.v v0, 0(s2), tp	# 070049ca
	th.vlsseg7bu.v v0, 0(a0), a1, v0.t	# 0700b5c8
	th.vlsseg7bu.v v0, 0(sp), a5	# 0700f1ca
	th.vlsseg7e.v v0, 0(zero), s0	# 077080ca
	th.vlsseg7e.v v0, 0(s0), s9, v0.t	# 077094c9
	th.vlsseg7e.v v0, 0(s1), s0, v0.t	# 07f084c8
	th.vlsseg7e.v v12, 0(zero), t2, v0.t	# 077670c8
	th.vlsseg7h.v v0, 0(zero), s11, v0.t	# 0750b0d9
	th.vlsseg7h.v v21, 0(s5), s5	# 87da5adb
	th.vlsseg7h.v v28, 0(sp), zero, v0.t	# 075e01d8
	th.vlsseg7h.v v3, 0(zero), gp	# 875130da
	th.vlsseg7hu.v v2, 0(s0), sp	# 075124ca
	th.vlsseg7hu.v v17, 0(gp), a5	# 87d8f1ca
	th.vlsseg7hu.v v26, 0(t4), s5	# 07dd5ecb
	th.vlsseg7hu.v v6, 0(s0), t5, v0.t	# 0753e4c9
	th.vlsseg7w.v v14, 0(s2), a4, v0.t	# 0767e9d8
	th.vlsseg7w.v v22, 0(sp), s10, v0.t	# 076ba1d9
	th.vlsseg7w.v v6, 0(t1), sp, v0.t	# 076323d8
	th.vlsseg7w.v v8, 0(a0), s7, v0.t	# 076475d9
	th.vlsseg7wu.v v0, 0(sp), t0, v0.t	# 076051c8
	th.vlsseg7wu.v v24, 0(s6), s6, v0.t	# 076c6bc9
	th.vlsseg7wu.v v24, 0(zero), s9, v0.t	# 076c90c9
	th.vlsseg7wu.v v16, 0(zero), t6, v0.t	# 0768f0c9
	th.vlsseg8b.v v2, 0(t0), zero, v0.t	# 078102f8
	th.vlsseg8b.v v23, 0(zero), s0, v0.t	# 870b80f8
	th.vlsseg8b.v v11, 0(a5), a4, v0.t	# 8785e7f8
	th.vlsseg8b.v v15, 0(zero), zero, v0.t	# 870700f8
	th.vlsseg8bu.v v24, 0(s0), a1, v0.t	# 070cb4e8
	th.vlsseg8bu.v v5, 0(s9), t1	# 87826cea
	th.vlsseg8bu.v v14, 0(a4), zero	# 070707ea
	th.vlsseg8bu.v v14, 0(a5), t2	# 078777ea
	th.vlsseg8e.v v2, 0(zero), s5	# 077150eb
	th.vlsseg8e.v v8, 0(a7), a4	# 07f4e8ea
	th.vlsseg8e.v v2, 0(zero), t1, v0.t	# 077160e8
	th.vlsseg8e.v v2, 0(t2), t2, v0.t	# 07f173e8
	th.vlsseg8h.v v2, 0(zero), sp	# 075120fa
	th.vlsseg8h.v v11, 0(zero), zero, v0.t	# 875500f8
	th.vlsseg8h.v v18, 0(sp), s2, v0.t	# 075921f9
	th.vlsseg8h.v v10, 0(s6), zero	# 07550bfa
	th.vlsseg8hu.v v13, 0(sp), t4, v0.t	# 8756d1e9
	th.vlsseg8hu.v v0, 0(gp), sp, v0.t	# 07d021e8
	th.vlsseg8hu.v v0, 0(a4), s5, v0.t	# 075057e9
	th.vlsseg8hu.v v21, 0(s11), a6	# 87da0deb
	th.vlsseg8w.v v8, 0(s1), s0	# 07e484fa
	th.vlsseg8w.v v1, 0(sp), s3, v0.t	# 876031f9
	th.vlsseg8w.v v13, 0(s5), sp	# 87e62afa
	th.vlsseg8w.v v2, 0(zero), tp	# 076140fa
	th.vlsseg8wu.v v29, 0(ra), s2, v0.t	# 87ee20e9
	th.vlsseg8wu.v v15, 0(a5), s0, v0.t	# 87e787e8
	th.vlsseg8wu.v v2, 0(s3), s8	# 07e189eb
	th.vlsseg8wu.v v0, 0(t1), s6, v0.t	# 076063e9
	th.vlsw.v v2, 0(s7), sp, v0.t	# 07e12b18
	th.vlsw.v v24, 0(s1), s0, v0.t	# 07ec8418
	th.vlsw.v v7, 0(a5), s0, v0.t	# 87e38718
	th.vlsw.v v29, 0(sp), zero	# 876e011a
	th.vlswu.v v2, 0(sp), a1, v0.t	# 0761b108
	th.vlswu.v v2, 0(a6), a5, v0.t	# 0761f808
	th.vlswu.v v9, 0(s6), zero	# 87640b0a
	th.vlswu.v v0, 0(a3), s11, v0.t	# 07e0b609
	th.vlw.v v5, 0(zero)	# 87620012
	th.vlw.v v14, 0(sp), v0.t	# 07670110
	th.vlw.v v16, 0(a2), v0.t	# 07680610
	th.vlw.v v0, 0(s10), v0.t	# 07600d10
	th.vlwff.v v2, 0(a6), v0.t	# 07610811
	th.vlwff.v v9, 0(s6), v0.t	# 87640b11
	th.vlwff.v v22, 0(s6), v0.t	# 076b0b11
	th.vlwff.v v1, 0(a3)	# 87e00613
	th.vlwu.v v2, 0(a2)	# 07610602
	th.vlwu.v v16, 0(s11), v0.t	# 07e80d00
	th.vlwu.v v10, 0(s1), v0.t	# 07e50400
	th.vlwu.v v8, 0(sp)	# 07640102
	th.vlwuff.v v3, 0(a4)	# 87610703
	th.vlwuff.v v0, 0(s0), v0.t	# 07600401
	th.vlwuff.v v24, 0(a3)	# 07ec0603
	th.vlwuff.v v3, 0(s8), v0.t	# 87610c01
	th.vlxb.v v8, 0(zero), v0	# 0704001e
	th.vlxb.v v31, 0(sp), v8	# 870f811e
	th.vlxb.v v0, 0(a4), v11	# 0700b71e
	th.vlxb.v v13, 0(ra), v25	# 8786901f
	th.vlxbu.v v2, 0(zero), v16	# 0701000f
	th.vlxbu.v v2, 0(sp), v16	# 0701010f
	th.vlxbu.v v0, 0(a2), v20	# 0700460f
	th.vlxbu.v v14, 0(s10), v23, v0.t	# 07077d0d
	th.vlxe.v v0, 0(zero), v25, v0.t	# 0770900d
	th.vlxe.v v30, 0(sp), v27, v0.t	# 077fb10d
	th.vlxe.v v2, 0(s8), v0, v0.t	# 07710c0c
	th.vlxe.v v4, 0(zero), v24	# 0772800f
	th.vlxh.v v2, 0(s5), v21, v0.t	# 07d15a1d
	th.vlxh.v v2, 0(s8), v0	# 07510c1e
	th.vlxh.v v17, 0(s4), v3	# 87583a1e
	th.vlxh.v v9, 0(s1), v8, v0.t	# 87d4841c
	th.vlxhu.v v0, 0(s7), v23, v0.t	# 07d07b0d
	th.vlxhu.v v2, 0(t5), v15	# 0751ff0e
	th.vlxhu.v v28, 0(sp), v16, v0.t	# 075e010d
	th.vlxhu.v v0, 0(s8), v24, v0.t	# 07508c0d
	th.vlxseg2b.v v8, 0(ra), v1, v0.t	# 0784103c
	th.vlxseg2b.v v16, 0(s5), v9	# 07889a3e
	th.vlxseg2b.v v0, 0(a6), v17	# 0700183f
	th.vlxseg2b.v v0, 0(t1), v24	# 0700833f
	th.vlxseg2bu.v v22, 0(s1), v0	# 078b042e
	th.vlxseg2bu.v v19, 0(s4), v20, v0.t	# 87094a2d
	th.vlxseg2bu.v v6, 0(zero), v6, v0.t	# 0703602c
	th.vlxseg2bu.v v25, 0(s0), v25, v0.t	# 870c942d
	th.vlxseg2e.v v22, 0(zero), v2, v0.t	# 077b202c
	th.vlxseg2e.v v18, 0(zero), v10	# 0779a02e
	th.vlxseg2e.v v2, 0(sp), v2	# 0771212e
	th.vlxseg2e.v v15, 0(t1), v8, v0.t	# 8777832c
	th.vlxseg2h.v v8, 0(s8), v12	# 0754cc3e
	th.vlxseg2h.v v18, 0(a6), v8	# 0759883e
	th.vlxseg2h.v v2, 0(sp), v23	# 0751713f
	th.vlxseg2h.v v2, 0(sp), v15, v0.t	# 0751f13c
	th.vlxseg2hu.v v29, 0(sp), v8, v0.t	# 875e812c
	th.vlxseg2hu.v v21, 0(sp), v21, v0.t	# 875a512d
	th.vlxseg2hu.v v14, 0(tp), v2	# 0757222e
	th.vlxseg2hu.v v7, 0(s1), v2	# 87d3242e
	th.vlxseg2w.v v16, 0(s0), v14	# 0768e43e
	th.vlxseg2w.v v14, 0(s11), v2, v0.t	# 07e72d3c
	th.vlxseg2w.v v9, 0(a7), v2, v0.t	# 87e4283c
	th.vlxseg2w.v v14, 0(a6), v0, v0.t	# 0767083c
	th.vlxseg2wu.v v16, 0(s0), v12, v0.t	# 0768c42c
	th.vlxseg2wu.v v0, 0(s0), v8, v0.t	# 0760842c
	th.vlxseg2wu.v v16, 0(a5), v17, v0.t	# 07e8172d
	th.vlxseg2wu.v v2, 0(zero), v2	# 0761202e
	th.vlxseg3b.v v16, 0(zero), v16, v0.t	# 0708005d
	th.vlxseg3b.v v24, 0(s2), v0, v0.t	# 070c095c
	th.vlxseg3b.v v16, 0(s3), v26, v0.t	# 0788a95d
	th.vlxseg3b.v v0, 0(a3), v13, v0.t	# 0780d65c
	th.vlxseg3bu.v v8, 0(t0), v0, v0.t	# 0784024c
	th.vlxseg3bu.v v15, 0(s0), v0	# 8707044e
	th.vlxseg3bu.v v9, 0(t2), v2	# 8784234e
	th.vlxseg3bu.v v25, 0(t3), v0, v0.t	# 870c0e4c
	th.vlxseg3e.v v4, 0(a0), v0, v0.t	# 0772054c
	th.vlxseg3e.v v8, 0(a3), v13	# 07f4d64e
	th.vlxseg3e.v v13, 0(a0), v13	# 8776d54e
	th.vlxseg3e.v v7, 0(sp), v8, v0.t	# 8773814c
	th.vlxseg3h.v v16, 0(zero), v10	# 0758a05e
	th.vlxseg3h.v v11, 0(s8), v11, v0.t	# 8755bc5c
	th.vlxseg3h.v v15, 0(zero), v0	# 8757005e
	th.vlxseg3h.v v14, 0(a4), v27, v0.t	# 0757b75d
	th.vlxseg3hu.v v31, 0(a0), v16, v0.t	# 875f054d
	th.vlxseg3hu.v v16, 0(zero), v17, v0.t	# 0758104d
	th.vlxseg3hu.v v0, 0(s0), v15	# 0750f44e
	th.vlxseg3hu.v v27, 0(a2), v11, v0.t	# 875db64c
	th.vlxseg3w.v v2, 0(a4), v2	# 0761275e
	th.vlxseg3w.v v0, 0(a2), v2, v0.t	# 0760265c
	th.vlxseg3w.v v25, 0(sp), v25	# 876c915f
	th.vlxseg3w.v v14, 0(a1), v0, v0.t	# 07e7055c
	th.vlxseg3wu.v v24, 0(a3), v2, v0.t	# 07ec264c
	th.vlxseg3wu.v v2, 0(s0), v11	# 0761b44e
	th.vlxseg3wu.v v0, 0(s4), v0	# 07600a4e
	th.vlxseg3wu.v v17, 0(sp), v4	# 8768414e
	th.vlxseg4b.v v0, 0(s11), v8, v0.t	# 07808d7c
	th.vlxseg4b.v v16, 0(t4), v25, v0.t	# 07889e7d
	th.vlxseg4b.v v0, 0(sp), v16	# 0700017f
	th.vlxseg4b.v v0, 0(s0), v16, v0.t	# 0700047d
	th.vlxseg4bu.v v2, 0(a4), v3, v0.t	# 0701376c
	th.vlxseg4bu.v v2, 0(s9), v3, v0.t	# 07813c6c
	th.vlxseg4bu.v v8, 0(zero), v3	# 0704306e
	th.vlxseg4bu.v v1, 0(s4), v0, v0.t	# 87000a6c
	th.vlxseg4e.v v2, 0(a2), v2	# 0771266e
	th.vlxseg4e.v v0, 0(t6), v10, v0.t	# 07f0af6c
	th.vlxseg4e.v v2, 0(s0), v16	# 0771046f
	th.vlxseg4e.v v12, 0(s5), v26	# 07f6aa6f
	th.vlxseg4h.v v9, 0(s0), v22	# 8754647f
	th.vlxseg4h.v v2, 0(s4), v20	# 07514a7f
	th.vlxseg4h.v v24, 0(a0), v2, v0.t	# 075c257c
	th.vlxseg4h.v v2, 0(sp), v27	# 0751b17f
	th.vlxseg4hu.v v0, 0(a6), v16	# 0750086f
	th.vlxseg4hu.v v0, 0(t6), v0	# 07d00f6e
	th.vlxseg4hu.v v8, 0(s1), v2, v0.t	# 07d4246c
	th.vlxseg4hu.v v1, 0(a3), v8, v0.t	# 87d0866c
	th.vlxseg4w.v v0, 0(s6), v0	# 07600b7e
	th.vlxseg4w.v v1, 0(zero), v2, v0.t	# 8760207c
	th.vlxseg4w.v v18, 0(t1), v2	# 0769237e
	th.vlxseg4w.v v8, 0(a1), v15	# 07e4f57e
	th.vlxseg4wu.v v11, 0(s6), v2, v0.t	# 87652b6c
	th.vlxseg4wu.v v2, 0(a0), v28	# 0761c56f
	th.vlxseg4wu.v v8, 0(tp), v18, v0.t	# 0764226d
	th.vlxseg4wu.v v0, 0(s0), v22	# 0760646f
	th.vlxseg5b.v v13, 0(t4), v13	# 8786de9e
	th.vlxseg5b.v v2, 0(sp), v9, v0.t	# 0701919c
	th.vlxseg5b.v v9, 0(s9), v24, v0.t	# 87848c9d
	th.vlxseg5b.v v6, 0(a3), v2, v0.t	# 0783269c
	th.vlxseg5bu.v v14, 0(sp), v0, v0.t	# 0707018c
	th.vlxseg5bu.v v11, 0(s8), v3	# 87053c8e
	th.vlxseg5bu.v v7, 0(a2), v10	# 8703a68e
	th.vlxseg5bu.v v2, 0(sp), v0, v0.t	# 0701018c
	th.vlxseg5e.v v0, 0(t2), v2	# 07f0238e
	th.vlxseg5e.v v2, 0(s5), v12	# 07f1ca8e
	th.vlxseg5e.v v0, 0(a6), v11	# 0770b88e
	th.vlxseg5e.v v8, 0(t1), v4, v0.t	# 0774438c
	th.vlxseg5h.v v14, 0(ra), v20, v0.t	# 07d7409d
	th.vlxseg5h.v v3, 0(zero), v0	# 8751009e
	th.vlxseg5h.v v18, 0(s2), v18, v0.t	# 0759299d
	th.vlxseg5h.v v0, 0(zero), v2	# 0750209e
	th.vlxseg5hu.v v0, 0(sp), v11, v0.t	# 0750b18c
	th.vlxseg5hu.v v0, 0(a4), v24	# 0750878f
	th.vlxseg5hu.v v0, 0(t2), v3	# 07d0338e
	th.vlxseg5hu.v v26, 0(zero), v14	# 075de08e
	th.vlxseg5w.v v15, 0(a0), v12, v0.t	# 8767c59c
	th.vlxseg5w.v v2, 0(s4), v0, v0.t	# 07610a9c
	th.vlxseg5w.v v10, 0(zero), v30	# 0765e09f
	th.vlxseg5w.v v0, 0(zero), v20, v0.t	# 0760409d
	th.vlxseg5wu.v v19, 0(s1), v19	# 87e9348f
	th.vlxseg5wu.v v12, 0(t1), v11	# 0766b38e
	th.vlxseg5wu.v v22, 0(s0), v22, v0.t	# 076b648d
	th.vlxseg5wu.v v11, 0(sp), v0	# 8765018e
	th.vlxseg6b.v v4, 0(s10), v7	# 07027dbe
	th.vlxseg6b.v v0, 0(s2), v28	# 0700c9bf
	th.vlxseg6b.v v5, 0(a6), v5, v0.t	# 870258bc
	th.vlxseg6b.v v17, 0(zero), v17	# 870810bf
	th.vlxseg6bu.v v0, 0(gp), v24, v0.t	# 078081ad
	th.vlxseg6bu.v v10, 0(a3), v20, v0.t	# 078546ad
	th.vlxseg6bu.v v0, 0(gp), v2, v0.t	# 078021ac
	th.vlxseg6bu.v v16, 0(zero), v0, v0.t	# 070800ac
	th.vlxseg6e.v v22, 0(zero), v16, v0.t	# 077b00ad
	th.vlxseg6e.v v8, 0(s0), v8, v0.t	# 077484ac
	th.vlxseg6e.v v16, 0(tp), v4	# 077842ae
	th.vlxseg6e.v v1, 0(a2), v16	# 877006af
	th.vlxseg6h.v v7, 0(s0), v0	# 875304be
	th.vlxseg6h.v v25, 0(sp), v4	# 875c41be
	th.vlxseg6h.v v18, 0(sp), v23	# 075971bf
	th.vlxseg6h.v v9, 0(sp), v0, v0.t	# 875401bc
	th.vlxseg6hu.v v27, 0(s8), v0, v0.t	# 875d0cac
	th.vlxseg6hu.v v24, 0(zero), v2	# 075c20ae
	th.vlxseg6hu.v v9, 0(s0), v0, v0.t	# 875404ac
	th.vlxseg6hu.v v16, 0(s8), v23, v0.t	# 07587cad
	th.vlxseg6w.v v2, 0(a3), v10, v0.t	# 07e1a6bc
	th.vlxseg6w.v v19, 0(s10), v8	# 87698dbe
	th.vlxseg6w.v v8, 0(s8), v11, v0.t	# 0764bcbc
	th.vlxseg6w.v v15, 0(t4), v7, v0.t	# 87e77ebc
	th.vlxseg6wu.v v2, 0(s3), v0	# 07e109ae
	th.vlxseg6wu.v v17, 0(sp), v2	# 876821ae
	th.vlxseg6wu.v v0, 0(s8), v7, v0.t	# 07607cac
	th.vlxseg6wu.v v4, 0(a5), v0, v0.t	# 07e207ac
	th.vlxseg7b.v v8, 0(sp), v8	# 070481de
	th.vlxseg7b.v v12, 0(a2), v12	# 0706c6de
	th.vlxseg7b.v v0, 0(sp), v0	# 070001de
	th.vlxseg7b.v v19, 0(zero), v25	# 870990df
	th.vlxseg7bu.v v6, 0(zero), v10	# 0703a0ce
	th.vlxseg7bu.v v0, 0(s11), v0, v0.t	# 07800dcc
	th.vlxseg7bu.v v25, 0(zero), v25, v0.t	# 870c90cd
	th.vlxseg7bu.v v13, 0(zero), v2, v0.t	# 870620cc
	th.vlxseg7e.v v2, 0(s0), v0	# 077104ce
	th.vlxseg7e.v v2, 0(gp), v21	# 07f151cf
	th.vlxseg7e.v v0, 0(zero), v29, v0.t	# 0770d0cd
	th.vlxseg7e.v v2, 0(s11), v12, v0.t	# 07f1cdcc
	th.vlxseg7h.v v23, 0(a0), v13, v0.t	# 875bd5dc
	th.vlxseg7h.v v10, 0(s9), v23	# 07d57cdf
	th.vlxseg7h.v v2, 0(sp), v13	# 0751d1de
	th.vlxseg7h.v v14, 0(s4), v0, v0.t	# 07570adc
	th.vlxseg7hu.v v17, 0(t5), v26	# 8758afcf
	th.vlxseg7hu.v v5, 0(a1), v0, v0.t	# 87d205cc
	th.vlxseg7hu.v v0, 0(s1), v23	# 07d074cf
	th.vlxseg7hu.v v16, 0(zero), v16, v0.t	# 075800cd
	th.vlxseg7w.v v1, 0(s1), v4, v0.t	# 87e044dc
	th.vlxseg7w.v v21, 0(sp), v0, v0.t	# 876a01dc
	th.vlxseg7w.v v5, 0(a4), v17, v0.t	# 876217dd
	th.vlxseg7w.v v27, 0(s11), v9, v0.t	# 87ed9ddc
	th.vlxseg7wu.v v8, 0(s6), v0	# 07640bce
	th.vlxseg7wu.v v0, 0(s1), v24	# 07e084cf
	th.vlxseg7wu.v v0, 0(zero), v8, v0.t	# 076080cc
	th.vlxseg7wu.v v24, 0(s0), v0, v0.t	# 076c04cc
	th.vlxseg8b.v v24, 0(s6), v12, v0.t	# 070ccbfc
	th.vlxseg8b.v v11, 0(t0), v24	# 878582ff
	th.vlxseg8b.v v12, 0(s9), v8	# 07868cfe
	th.vlxseg8b.v v0, 0(sp), v8, v0.t	# 070081fc
	th.vlxseg8bu.v v3, 0(sp), v11	# 8701b1ee
	th.vlxseg8bu.v v16, 0(a7), v0, v0.t	# 078808ec
	th.vlxseg8bu.v v2, 0(zero), v29	# 0701d0ef
	th.vlxseg8bu.v v14, 0(a4), v3	# 070737ee
	th.vlxseg8e.v v10, 0(s0), v10, v0.t	# 0775a4ec
	th.vlxseg8e.v v2, 0(t2), v27, v0.t	# 07f1b3ed
	th.vlxseg8e.v v12, 0(s8), v12, v0.t	# 0776ccec
	th.vlxseg8e.v v8, 0(zero), v24	# 077480ef
	th.vlxseg8h.v v11, 0(s1), v25, v0.t	# 87d594fd
	th.vlxseg8h.v v0, 0(tp), v30, v0.t	# 0750e2fd
	th.vlxseg8h.v v10, 0(zero), v28, v0.t	# 0755c0fd
	th.vlxseg8h.v v2, 0(s11), v16	# 07d10dff
	th.vlxseg8hu.v v12, 0(tp), v6	# 075662ee
	th.vlxseg8hu.v v24, 0(t5), v16	# 075c0fef
	th.vlxseg8hu.v v14, 0(t4), v0	# 07d70eee
	th.vlxseg8hu.v v15, 0(a5), v15, v0.t	# 87d7f7ec
	th.vlxseg8w.v v13, 0(t1), v0	# 876603fe
	th.vlxseg8w.v v5, 0(t0), v18	# 87e222ff
	th.vlxseg8w.v v1, 0(zero), v2	# 876020fe
	th.vlxseg8w.v v3, 0(gp), v0	# 87e101fe
	th.vlxseg8wu.v v12, 0(s1), v2	# 07e624ee
	th.vlxseg8wu.v v0, 0(t5), v8	# 07608fee
	th.vlxseg8wu.v v25, 0(zero), v0	# 876c00ee
	th.vlxseg8wu.v v10, 0(s7), v16, v0.t	# 07e50bed
	th.vlxw.v v15, 0(s0), v12, v0.t	# 8767c41c
	th.vlxw.v v0, 0(zero), v0	# 0760001e
	th.vlxw.v v9, 0(s1), v10	# 87e4a41e
	th.vlxw.v v8, 0(zero), v0	# 0764001e
	th.vlxwu.v v23, 0(zero), v23	# 876b700f
	th.vlxwu.v v20, 0(a3), v18, v0.t	# 07ea260d
	th.vlxwu.v v16, 0(zero), v2	# 0768200e
	th.vlxwu.v v11, 0(sp), v2	# 8765210e
	th.vmacc.vv v6, v0, v0, v0.t	# 572300b4
	th.vmacc.vv v13, v5, v0	# d7a602b6
	th.vmacc.vv v0, v9, v10	# 57a0a4b6
	th.vmacc.vv v15, v15, v15	# d7a7f7b6
	th.vmacc.vx v0, zero, v0, v0.t	# 576000b4
	th.vmacc.vx v29, zero, v24	# d76e80b7
	th.vmacc.vx v1, ra, v21, v0.t	# d7e050b5
	th.vmacc.vx v14, s11, v0, v0.t	# 57e70db4
	th.vmadc.vim v19, v2, 1, v0	# d7b92046
	th.vmadc.vim v16, v6, 13, v0	# 57b86646
	th.vmadc.vim v15, v1, -5, v0	# d7b71d46
	th.vmadc.vim v0, v0, 15, v0	# 57b00746
	th.vmadc.vvm v0, v15, v3, v0	# 5780f146
	th.vmadc.vvm v2, v10, v10, v0	# 5701a546
	th.vmadc.vvm v15, v16, v13, v0	# d7870647
	th.vmadc.vvm v0, v12, v16, v0	# 5700c846
	th.vmadc.vxm v13, v19, ra, v0	# d7c63047
	th.vmadc.vxm v22, v0, a6, v0	# 574b0846
	th.vmadc.vxm v22, v8, zero, v0	# 574b8046
	th.vmadc.vxm v0, v16, s3, v0	# 57c00947
	th.vmadd.vv v17, v17, v17	# d7a818a7
	th.vmadd.vv v16, v21, v6	# 57a86aa6
	th.vmadd.vv v0, v19, v19, v0.t	# 57a039a5
	th.vmadd.vv v27, v30, v29	# d72ddfa7
	th.vmadd.vx v12, zero, v14	# 5766e0a6
	th.vmadd.vx v0, s8, v0, v0.t	# 57600ca4
	th.vmadd.vx v8, a0, v0, v0.t	# 576405a4
	th.vmadd.vx v13, zero, v31	# d766f0a7
	th.vmand.mm v7, v8, v0	# d7238066
	th.vmand.mm v0, v8, v0	# 57208066
	th.vmand.mm v0, v2, v0	# 57202066
	th.vmand.mm v7, v31, v0	# d723f067
	th.vmandnot.mm v2, v16, v26	# 57210d63
	th.vmandnot.mm v12, v25, v3	# 57a69163
	th.vmandnot.mm v9, v24, v9	# d7a48463
	th.vmandnot.mm v15, v15, v8	# d727f462
	th.vmax.vv v1, v9, v1, v0.t	# d780901c
	th.vmax.vv v1, v25, v1, v0.t	# d780901d
	th.vmax.vv v24, v18, v8, v0.t	# 570c241d
	th.vmax.vv v21, v9, v5, v0.t	# d78a921c
	th.vmax.vx v0, v30, a0, v0.t	# 5740e51d
	th.vmax.vx v3, v27, sp, v0.t	# d741b11d
	th.vmax.vx v0, v2, a0, v0.t	# 5740251c
	th.vmax.vx v16, v2, s7, v0.t	# 57c82b1c
	th.vmaxu.vv v0, v0, v6, v0.t	# 57000318
	th.vmaxu.vv v25, v10, v1	# d78ca01a
	th.vmaxu.vv v19, v2, v11	# d789251a
	th.vmaxu.vv v14, v24, v2, v0.t	# 57078119
	th.vmaxu.vx v0, v24, t6	# 57c08f1b
	th.vmaxu.vx v2, v17, zero, v0.t	# 57411019
	th.vmaxu.vx v0, v28, tp	# 5740c21b
	th.vmaxu.vx v0, v10, s0	# 5740a41a
	th.vmclr.m v0	# 5720006e
	th.vmclr.m v0	# 5720006e
	th.vmclr.m v18	# 5729296f
	th.vmclr.m v8	# 5724846e
	th.vmcpy.m v18, v6	# 57296366
	th.vmcpy.m v2, v21	# 57a15a67
	th.vmcpy.m v12, v2	# 57262166
	th.vmcpy.m v19, v24	# d7298c67
	th.vmerge.vim v12, v15, -10, v0	# 5736fb5c
	th.vmerge.vim v10, v0, -16, v0	# 5735085c
	th.vmerge.vim v2, v17, -15, v0	# 57b1185d
	th.vmerge.vim v7, v0, 15, v0	# d7b3075c
	th.vmerge.vvm v12, v0, v8, v0	# 5706045c
	th.vmerge.vvm v16, v31, v31, v0	# 5788ff5d
	th.vmerge.vvm v0, v30, v0, v0	# 5700e05d
	th.vmerge.vvm v2, v10, v24, v0	# 5701ac5c
	th.vmerge.vxm v7, v15, a3, v0	# d7c3f65c
	th.vmerge.vxm v0, v1, t0, v0	# 57c0125c
	th.vmerge.vxm v2, v24, a1, v0	# 57c1855d
	th.vmerge.vxm v8, v0, a4, v0	# 5744075c
	th.vmfeq.vf v16, v2, fs0	# 57582462
	th.vmfeq.vf v0, v6, ft6, v0.t	# 57506360
	th.vmfeq.vf v2, v16, ft0, v0.t	# 57510061
	th.vmfeq.vf v0, v0, fa5, v0.t	# 57d00760
	th.vmfeq.vv v20, v0, v12	# 571a0662
	th.vmfeq.vv v0, v0, v4, v0.t	# 57100260
	th.vmfeq.vv v7, v8, v16	# d7138862
	th.vmfeq.vv v14, v14, v9	# 5797e462
	th.vmfge.vf v9, v10, fs1	# d7d4a47e
	th.vmfge.vf v2, v2, fs7	# 57d12b7e
	th.vmfge.vf v24, v24, fs6	# 575c8b7f
	th.vmfge.vf v30, v14, fs7	# 57dfeb7e
	th.vmfge.vv v31, v8, v2	# d71f2466
	th.vmfge.vv v12, v24, v12, v0.t	# 5716cc64
	th.vmfge.vv v24, v0, v10, v0.t	# 571ca064
	th.vmfge.vv v13, v30, v4	# d7164f66
	th.vmfgt.vf v8, v8, ft2	# 57548176
	th.vmfgt.vf v2, v16, fa0, v0.t	# 57510575
	th.vmfgt.vf v25, v16, fa6	# d75c0877
	th.vmfgt.vf v17, v13, fa5, v0.t	# d7d8d774
	th.vmfgt.vv v23, v4, v8	# d71b826e
	th.vmfgt.vv v11, v20, v2	# d7152a6e
	th.vmfgt.vv v2, v18, v18, v0.t	# 5711296d
	th.vmfgt.vv v0, v6, v8	# 5710836e
	th.vmfirst.m a3, v12, v0.t	# d726c054
	th.vmfirst.m s7, v21, v0.t	# d72b5055
	th.vmfirst.m sp, v12	# 5721c056
	th.vmfirst.m t1, v9, v0.t	# 57239054
	th.vmfle.vf v9, v16, fa3, v0.t	# d7d40665
	th.vmfle.vf v17, v16, fs11	# d7d80d67
	th.vmfle.vf v2, v0, ft6	# 57510366
	th.vmfle.vf v2, v2, fs6, v0.t	# 57512b64
	th.vmfle.vv v15, v9, v30, v0.t	# d7179f64
	th.vmfle.vv v6, v6, v6, v0.t	# 57136364
	th.vmfle.vv v13, v24, v13, v0.t	# d7968665
	th.vmfle.vv v16, v5, v2	# 57185166
	th.vmflt.vf v21, v0, ft2	# d75a016e
	th.vmflt.vf v1, v8, ft5, v0.t	# d7d0826c
	th.vmflt.vf v14, v19, fs3	# 57d7396f
	th.vmflt.vf v15, v18, ft2	# d757216f
	th.vmflt.vv v12, v0, v25	# 57960c6e
	th.vmflt.vv v2, v2, v9, v0.t	# 5791246c
	th.vmflt.vv v4, v24, v29	# 57928e6f
	th.vmflt.vv v2, v0, v13	# 5791066e
	th.vmfne.vf v24, v16, ft2	# 575c0173
	th.vmfne.vf v28, v0, fa1, v0.t	# 57de0570
	th.vmfne.vf v9, v31, ft2	# d754f173
	th.vmfne.vf v2, v0, ft0, v0.t	# 57510070
	th.vmfne.vv v0, v27, v18	# 5710b973
	th.vmfne.vv v2, v8, v6	# 57118372
	th.vmfne.vv v13, v0, v15	# d7960772
	th.vmfne.vv v27, v0, v9	# d79d0472
	th.vmford.vf v31, v2, ft11	# d7df2f6a
	th.vmford.vf v10, v9, ft0	# 5755906a
	th.vmford.vf v10, v16, fa7, v0.t	# 57d50869
	th.vmford.vf v2, v24, ft0	# 5751806b
	th.vmford.vv v0, v17, v13, v0.t	# 57901669
	th.vmford.vv v7, v13, v23	# d793db6a
	th.vmford.vv v11, v25, v25	# d7959c6b
	th.vmford.vv v26, v2, v11, v0.t	# 579d2568
	th.vmin.vv v23, v2, v23, v0.t	# d78b2b14
	th.vmin.vv v10, v14, v0	# 5705e016
	th.vmin.vv v0, v0, v9	# 57800416
	th.vmin.vv v5, v0, v2	# d7020116
	th.vmin.vx v14, v9, zero	# 57479016
	th.vmin.vx v29, v0, t4, v0.t	# d7ce0e14
	th.vmin.vx v28, v28, s6	# 574ecb17
	th.vmin.vx v26, v20, a3, v0.t	# 57cd4615
	th.vminu.vv v26, v11, v2, v0.t	# 570db110
	th.vminu.vv v11, v11, v11	# d785b512
	th.vminu.vv v10, v0, v2	# 57050112
	th.vminu.vv v28, v8, v0	# 570e8012
	th.vminu.vx v0, v6, s10, v0.t	# 57406d10
	th.vminu.vx v6, v3, a7	# 57c33812
	th.vminu.vx v29, v8, sp	# d74e8112
	th.vminu.vx v9, v0, sp, v0.t	# d7440110
	th.vmmv.m v31, v0	# d72f0066
	th.vmmv.m v25, v25	# d7ac9c67
	th.vmmv.m v16, v0	# 57280066
	th.vmmv.m v0, v8	# 57208466
	th.vmnand.mm v0, v8, v11	# 57a08576
	th.vmnand.mm v10, v2, v9	# 57a52476
	th.vmnand.mm v3, v0, v29	# d7a10e76
	th.vmnand.mm v25, v13, v19	# d7acd976
	th.vmnor.mm v9, v28, v9	# d7a4c47b
	th.vmnor.mm v24, v2, v3	# 57ac217a
	th.vmnor.mm v0, v16, v24	# 57200c7b
	th.vmnor.mm v15, v0, v18	# d727097a
	th.vmnot.m v10, v30	# 5725ef77
	th.vmnot.m v20, v20	# 572a4a77
	th.vmnot.m v0, v25	# 57a09c77
	th.vmnot.m v4, v16	# 57220877
	th.vmor.mm v2, v0, v23	# 57a10b6a
	th.vmor.mm v16, v2, v10	# 5728256a
	th.vmor.mm v16, v26, v9	# 57a8a46b
	th.vmor.mm v16, v2, v2	# 5728216a
	th.vmornot.mm v0, v25, v2	# 57209173
	th.vmornot.mm v14, v28, v0	# 5727c073
	th.vmornot.mm v0, v23, v23	# 57a07b73
	th.vmornot.mm v11, v0, v0	# d7250072
	th.vmpopc.m a0, v16, v0.t	# 57250051
	th.vmpopc.m zero, v23, v0.t	# 57207051
	th.vmpopc.m a0, v2, v0.t	# 57252050
	th.vmpopc.m zero, v13, v0.t	# 5720d050
	th.vmsbc.vvm v11, v2, v8, v0	# d705244e
	th.vmsbc.vvm v0, v24, v0, v0	# 5700804f
	th.vmsbc.vvm v22, v2, v13, v0	# 578b264e
	th.vmsbc.vvm v2, v21, v21, v0	# 57815a4f
	th.vmsbc.vxm v13, v9, gp, v0	# d7c6914e
	th.vmsbc.vxm v2, v2, s7, v0	# 57c12b4e
	th.vmsbc.vxm v15, v18, zero, v0	# d747204f
	th.vmsbc.vxm v24, v2, a4, v0	# 574c274e
	th.vmsbf.m v9, v0	# d7a4005a
	th.vmsbf.m v0, v26	# 57a0a05b
	th.vmsbf.m v14, v15, v0.t	# 57a7f058
	th.vmsbf.m v3, v8	# d7a1805a
	th.vmseq.vi v24, v8, 4, v0.t	# 573c8260
	th.vmseq.vi v18, v8, -4	# 57398e62
	th.vmseq.vi v20, v2, 3, v0.t	# 57ba2160
	th.vmseq.vi v27, v10, -10	# d73dab62
	th.vmseq.vv v13, v22, v3	# d7866163
	th.vmseq.vv v1, v8, v10	# d7008562
	th.vmseq.vv v10, v6, v14, v0.t	# 57056760
	th.vmseq.vv v0, v11, v0, v0.t	# 5700b060
	th.vmseq.vx v14, v24, s8, v0.t	# 57478c61
	th.vmseq.vx v25, v0, s3	# d7cc0962
	th.vmseq.vx v0, v13, a4, v0.t	# 5740d760
	th.vmseq.vx v9, v0, a4, v0.t	# d7440760
	th.vmset.m v12	# 5726c67e
	th.vmset.m v0	# 5720007e
	th.vmset.m v0	# 5720007e
	th.vmset.m v16	# 5728087f
	th.vmsge.vi v16, v0, -2	# 57b80e7e
	th.vmsge.vi v21, v6, -3	# d73a6e7e
	th.vmsge.vi v0, v24, -5, v0.t	# 57308d7d
	th.vmsge.vi v14, v2, 0	# 57b72f7e
	th.vmsge.vv v0, v0, v5	# 57005076
	th.vmsge.vv v12, v29, v27	# 5786be77
	th.vmsge.vv v30, v2, v24	# 570f8177
	th.vmsge.vv v20, v2, v26, v0.t	# 570aa175
	th.vmsgeu.vi v2, v0, -15	# 5731087a
	th.vmsgeu.vi v0, v0, -15, v0.t	# 57300878
	th.vmsgeu.vi v29, v16, -15, v0.t	# d73e0879
	th.vmsgeu.vi v2, v25, 16, v0.t	# 57b19779
	th.vmsgeu.vv v0, v9, v9, v0.t	# 57809470
	th.vmsgeu.vv v8, v21, v21, v0.t	# 57845a71
	th.vmsgeu.vv v14, v0, v24, v0.t	# 57078071
	th.vmsgeu.vv v14, v28, v16	# 57070e73
	th.vmsgt.vi v2, v2, -16	# 5731287e
	th.vmsgt.vi v9, v0, 0	# d734007e
	th.vmsgt.vi v8, v9, 15	# 57b4977e
	th.vmsgt.vi v2, v24, -16	# 5731887f
	th.vmsgt.vv v23, v14, v16, v0.t	# d70b076d
	th.vmsgt.vv v14, v9, v0, v0.t	# 5787046c
	th.vmsgt.vv v0, v14, v20	# 5700476f
	th.vmsgt.vv v8, v8, v8	# 5704846e
	th.vmsgt.vx v13, v13, a5	# d7c6d77e
	th.vmsgt.vx v7, v0, s9, v0.t	# d7c30c7c
	th.vmsgt.vx v15, v31, zero, v0.t	# d747f07d
	th.vmsgt.vx v2, v2, a1	# 57c1257e
	th.vmsgtu.vi v7, v27, 15	# d7b3b77b
	th.vmsgtu.vi v9, v16, 4, v0.t	# d7340279
	th.vmsgtu.vi v25, v0, -6	# d73c0d7a
	th.vmsgtu.vi v2, v16, -8, v0.t	# 57310c79
	th.vmsgtu.vv v0, v23, v8	# 57808b6a
	th.vmsgtu.vv v12, v18, v2	# 5706296a
	th.vmsgtu.vv v26, v2, v0, v0.t	# 570d0168
	th.vmsgtu.vv v1, v2, v16	# d700016b
	th.vmsgtu.vx v11, v2, t0, v0.t	# d7c52278
	th.vmsgtu.vx v30, v1, s5	# 57cf1a7a
	th.vmsgtu.vx v12, v9, ra	# 57c6907a
	th.vmsgtu.vx v2, v0, a3, v0.t	# 57c10678
	th.vmsif.m v25, v9, v0.t	# d7ac9158
	th.vmsif.m v13, v12	# d7a6c15a
	th.vmsif.m v12, v16	# 57a6015b
	th.vmsif.m v23, v0, v0.t	# d7ab0158
	th.vmsle.vi v0, v8, 8	# 57308476
	th.vmsle.vi v5, v2, 6, v0.t	# d7322374
	th.vmsle.vi v18, v0, 2	# 57390176
	th.vmsle.vi v24, v8, 0	# 573c8076
	th.vmsle.vv v24, v6, v24	# 570c6c76
	th.vmsle.vv v10, v3, v0, v0.t	# 57053074
	th.vmsle.vv v31, v31, v2, v0.t	# d70ff175
	th.vmsle.vv v0, v31, v31	# 5780ff77
	th.vmsle.vx v3, v0, t2, v0.t	# d7c10374
	th.vmsle.vx v16, v27, s0, v0.t	# 5748b475
	th.vmsle.vx v2, v4, a2, v0.t	# 57414674
	th.vmsle.vx v8, v11, s11, v0.t	# 57c4bd74
	th.vmsleu.vi v16, v8, -12, v0.t	# 57388a70
	th.vmsleu.vi v0, v0, -16	# 57300872
	th.vmsleu.vi v29, v0, 8, v0.t	# d73e0470
	th.vmsleu.vi v2, v26, 8, v0.t	# 5731a471
	th.vmsleu.vv v3, v10, v10	# d701a572
	th.vmsleu.vv v15, v2, v2, v0.t	# d7072170
	th.vmsleu.vv v11, v0, v0	# d7050072
	th.vmsleu.vv v8, v2, v15	# 57842772
	th.vmsleu.vx v28, v24, s0	# 574e8473
	th.vmsleu.vx v2, v3, sp, v0.t	# 57413170
	th.vmsleu.vx v25, v2, zero, v0.t	# d74c2070
	th.vmsleu.vx v0, v0, a0	# 57400572
	th.vmslt.vi v26, v26, -2, v0.t	# 57bdae75
	th.vmslt.vi v31, v0, 16, v0.t	# d7bf0774
	th.vmslt.vi v22, v0, -14	# 57bb0876
	th.vmslt.vi v4, v20, 16, v0.t	# 57b24775
	th.vmslt.vv v24, v13, v13	# 578cd66e
	th.vmslt.vv v8, v17, v18	# 5704196f
	th.vmslt.vv v30, v8, v30	# 570f8f6e
	th.vmslt.vv v13, v2, v23	# d7862b6e
	th.vmslt.vx v6, v8, a5, v0.t	# 57c3876c
	th.vmslt.vx v23, v2, s7, v0.t	# d7cb2b6c
	th.vmslt.vx v0, v1, ra, v0.t	# 57c0106c
	th.vmslt.vx v15, v15, a5	# d7c7f76e
	th.vmsltu.vi v7, v16, 8, v0.t	# d7b30371
	th.vmsltu.vi v16, v10, -15, v0.t	# 5738a870
	th.vmsltu.vi v10, v0, -13	# 57350972
	th.vmsltu.vi v0, v0, 12	# 57b00572
	th.vmsltu.vv v13, v0, v11	# d786056a
	th.vmsltu.vv v20, v16, v0	# 570a006b
	th.vmsltu.vv v21, v4, v4, v0.t	# d70a4268
	th.vmsltu.vv v0, v25, v2	# 5700916b
	th.vmsltu.vx v0, v10, a7, v0.t	# 57c0a868
	th.vmsltu.vx v0, v8, sp, v0.t	# 57408168
	th.vmsltu.vx v10, v2, s0, v0.t	# 57452468
	th.vmsltu.vx v10, v18, zero, v0.t	# 57452069
	th.vmsne.vi v2, v0, -1, v0.t	# 57b10f64
	th.vmsne.vi v0, v15, -9	# 57b0fb66
	th.vmsne.vi v0, v16, -10	# 57300b67
	th.vmsne.vi v31, v6, -13	# d7bf6966
	th.vmsne.vv v31, v31, v31, v0.t	# d78fff65
	th.vmsne.vv v30, v24, v16	# 570f8867
	th.vmsne.vv v2, v8, v23, v0.t	# 57818b64
	th.vmsne.vv v30, v12, v30, v0.t	# 570fcf64
	th.vmsne.vx v22, v0, sp, v0.t	# 574b0164
	th.vmsne.vx v2, v0, zero, v0.t	# 57410064
	th.vmsne.vx v11, v0, a1, v0.t	# d7c50564
	th.vmsne.vx v30, v0, zero, v0.t	# 574f0064
	th.vmsof.m v11, v8	# d725815a
	th.vmsof.m v24, v2, v0.t	# 572c2158
	th.vmsof.m v18, v14, v0.t	# 5729e158
	th.vmsof.m v20, v14	# 572ae15a
	th.vmul.vv v17, v24, v24	# d7288c97
	th.vmul.vv v8, v2, v15	# 57a42796
	th.vmul.vv v12, v2, v6	# 57262396
	th.vmul.vv v3, v0, v0, v0.t	# d7210094
	th.vmul.vx v14, v3, sp, v0.t	# 57673194
	th.vmul.vx v15, v2, s0	# d7672496
	th.vmul.vx v26, v13, sp	# 576dd196
	th.vmul.vx v10, v27, t0	# 57e5b297
	th.vmulh.vv v20, v5, v2, v0.t	# 572a519c
	th.vmulh.vv v24, v0, v13, v0.t	# 57ac069c
	th.vmulh.vv v0, v14, v31, v0.t	# 57a0ef9c
	th.vmulh.vv v2, v16, v8	# 5721049f
	th.vmulh.vx v29, v2, s3	# d7ee299e
	th.vmulh.vx v17, v0, s0, v0.t	# d768049c
	th.vmulh.vx v2, v25, sp, v0.t	# 5761919d
	th.vmulh.vx v0, v0, t0, v0.t	# 57e0029c
	th.vmulhsu.vv v8, v2, v2	# 5724219a
	th.vmulhsu.vv v21, v21, v7	# d7aa539b
	th.vmulhsu.vv v2, v13, v0, v0.t	# 5721d098
	th.vmulhsu.vv v8, v8, v11	# 57a4859a
	th.vmulhsu.vx v22, v22, s6, v0.t	# 576b6b99
	th.vmulhsu.vx v14, v9, a1	# 57e7959a
	th.vmulhsu.vx v2, v2, s8, v0.t	# 57612c98
	th.vmulhsu.vx v28, v9, t3, v0.t	# 576e9e98
	th.vmulhu.vv v2, v18, v18, v0.t	# 57212991
	th.vmulhu.vv v10, v2, v20, v0.t	# 57252a90
	th.vmulhu.vv v5, v5, v5, v0.t	# d7a25290
	th.vmulhu.vv v0, v5, v0, v0.t	# 57205090
	th.vmulhu.vx v24, v18, sp	# 576c2193
	th.vmulhu.vx v10, v10, a0	# 5765a592
	th.vmulhu.vx v16, v2, sp, v0.t	# 57682190
	th.vmulhu.vx v15, v25, a5, v0.t	# d7e79791
	th.vmv.s.x v0, a6	# 57600836
	th.vmv.s.x v2, s0	# 57610436
	th.vmv.s.x v11, s3	# d7e50936
	th.vmv.s.x v30, a2	# 576f0636
	th.vmv.v.i v2, -7	# 57b10c5e
	th.vmv.v.i v7, -16	# d733085e
	th.vmv.v.i v2, 15	# 57b1075e
	th.vmv.v.i v0, -7	# 57b00c5e
	th.vmv.v.v v0, v31	# 57800f5e
	th.vmv.v.v v2, v6	# 5701035e
	th.vmv.v.v v8, v0	# 5704005e
	th.vmv.v.v v26, v21	# 578d0a5e
	th.vmv.v.x v15, sp	# d747015e
	th.vmv.v.x v0, s11	# 57c00d5e
	th.vmv.v.x v28, t3	# 574e0e5e
	th.vmv.v.x v12, sp	# 5746015e
	th.vmv.x.s s7, v5	# d72b5032
	th.vmv.x.s a3, v12	# d726c032
	th.vmv.x.s sp, v28	# 5721c033
	th.vmv.x.s t5, v0	# 572f0032
	th.vmxnor.mm v12, v14, v16	# 5726e87e
	th.vmxnor.mm v0, v21, v21	# 57a05a7f
	th.vmxnor.mm v10, v6, v0	# 5725607e
	th.vmxnor.mm v0, v7, v7	# 57a0737e
	th.vmxor.mm v0, v14, v15	# 57a0e76e
	th.vmxor.mm v10, v10, v10	# 5725a56e
	th.vmxor.mm v0, v2, v15	# 57a0276e
	th.vmxor.mm v12, v30, v0	# 5726e06f
	th.vnclip.vi v11, v10, 4, v0.t	# d735a2bc
	th.vnclip.vi v6, v2, 31, v0.t	# 57b32fbc
	th.vnclip.vi v13, v4, 4, v0.t	# d73642bc
	th.vnclip.vi v24, v26, 20	# 573caabf
	th.vnclip.vv v0, v13, v30, v0.t	# 5700dfbc
	th.vnclip.vv v11, v2, v2, v0.t	# d70521bc
	th.vnclip.vv v8, v19, v13, v0.t	# 578436bd
	th.vnclip.vv v28, v12, v17, v0.t	# 578ec8bc
	th.vnclip.vx v0, v7, s10	# 57407dbe
	th.vnclip.vx v2, v17, a7	# 57c118bf
	th.vnclip.vx v12, v16, a6	# 574608bf
	th.vnclip.vx v26, v0, sp	# 574d01be
	th.vnclipu.vi v27, v20, 9, v0.t	# d7bd44b9
	th.vnclipu.vi v14, v31, 29	# 57b7febb
	th.vnclipu.vi v20, v28, 8	# 573ac4bb
	th.vnclipu.vi v2, v0, 12	# 573106ba
	th.vnclipu.vv v5, v0, v19	# d78209ba
	th.vnclipu.vv v0, v1, v0	# 570010ba
	th.vnclipu.vv v0, v0, v4	# 570002ba
	th.vnclipu.vv v9, v11, v9	# d784b4ba
	th.vnclipu.vx v21, v0, a1	# d7ca05ba
	th.vnclipu.vx v24, v7, a1, v0.t	# 57cc75b8
	th.vnclipu.vx v16, v2, zero, v0.t	# 574820b8
	th.vnclipu.vx v17, v13, zero, v0.t	# d748d0b8
	th.vncvt.x.x.v v22, v0, v0.t	# 574b00b0
	th.vncvt.x.x.v v16, v8, v0.t	# 574880b0
	th.vncvt.x.x.v v0, v31, v0.t	# 5740f0b1
	th.vncvt.x.x.v v0, v30, v0.t	# 5740e0b1
	th.vneg.v v16, v8	# 5748800e
	th.vneg.v v0, v2	# 5740200e
	th.vneg.v v26, v13, v0.t	# 574dd00c
	th.vneg.v v19, v10	# d749a00e
	th.vnmsac.vv v0, v0, v0, v0.t	# 572000bc
	th.vnmsac.vv v16, v24, v0, v0.t	# 57280cbc
	th.vnmsac.vv v24, v14, v0, v0.t	# 572c07bc
	th.vnmsac.vv v14, v18, v8	# 572789be
	th.vnmsac.vx v1, zero, v11, v0.t	# d760b0bc
	th.vnmsac.vx v2, sp, v16	# 576101bf
	th.vnmsac.vx v24, sp, v1, v0.t	# 576c11bc
	th.vnmsac.vx v28, sp, v0, v0.t	# 576e01bc
	th.vnmsub.vv v16, v0, v16, v0.t	# 572800ad
	th.vnmsub.vv v11, v10, v2	# d72525ae
	th.vnmsub.vv v0, v0, v11	# 5720b0ae
	th.vnmsub.vv v13, v2, v9, v0.t	# d72691ac
	th.vnmsub.vx v12, s0, v30, v0.t	# 5766e4ad
	th.vnmsub.vx v31, t6, v0, v0.t	# d7ef0fac
	th.vnmsub.vx v2, s1, v2	# 57e124ae
	th.vnmsub.vx v28, t3, v28, v0.t	# 576ecead
	th.vnot.v v10, v8, v0.t	# 57b58f2c
	th.vnot.v v0, v12, v0.t	# 57b0cf2c
	th.vnot.v v16, v9	# 57b89f2e
	th.vnot.v v8, v26	# 57b4af2f
	th.vnsra.vi v2, v2, 16	# 573128b6
	th.vnsra.vi v20, v9, 0	# 573a90b6
	th.vnsra.vi v8, v8, 0, v0.t	# 573480b4
	th.vnsra.vi v2, v13, 0, v0.t	# 5731d0b4
	th.vnsra.vv v0, v24, v2	# 570081b7
	th.vnsra.vv v2, v2, v28, v0.t	# 57012eb4
	th.vnsra.vv v11, v0, v7, v0.t	# d78503b4
	th.vnsra.vv v13, v2, v19, v0.t	# d78629b4
	th.vnsra.vx v2, v16, s3	# 57c109b7
	th.vnsra.vx v2, v17, s7	# 57c11bb7
	th.vnsra.vx v9, v16, a6	# d74408b7
	th.vnsra.vx v26, v26, sp, v0.t	# 574da1b5
	th.vnsrl.vi v22, v0, 9, v0.t	# 57bb04b0
	th.vnsrl.vi v16, v15, 0	# 5738f0b2
	th.vnsrl.vi v0, v2, 15, v0.t	# 57b027b0
	th.vnsrl.vi v10, v0, 0	# 573500b2
	th.vnsrl.vv v11, v9, v2	# d70591b2
	th.vnsrl.vv v0, v2, v10, v0.t	# 570025b0
	th.vnsrl.vv v8, v18, v18, v0.t	# 570429b1
	th.vnsrl.vv v23, v16, v15, v0.t	# d78b07b1
	th.vnsrl.vx v6, v23, s0	# 574374b3
	th.vnsrl.vx v4, v2, sp, v0.t	# 574221b0
	th.vnsrl.vx v13, v13, s9, v0.t	# d7c6dcb0
	th.vnsrl.vx v14, v2, gp, v0.t	# 57c721b0
	th.vor.vi v3, v15, -15, v0.t	# d7b1f828
	th.vor.vi v20, v2, 0, v0.t	# 573a2028
	th.vor.vi v20, v2, 0	# 573a202a
	th.vor.vi v11, v12, -1, v0.t	# d7b5cf28
	th.vor.vv v15, v0, v12	# d707062a
	th.vor.vv v2, v2, v23	# 57812b2a
	th.vor.vv v0, v20, v0	# 5700402b
	th.vor.vv v19, v0, v22	# d7090b2a
	th.vor.vx v22, v24, t3	# 574b8e2b
	th.vor.vx v2, v28, sp, v0.t	# 5741c129
	th.vor.vx v28, v2, s0, v0.t	# 574e2428
	th.vor.vx v16, v28, sp	# 5748c12b
	th.vredand.vs v0, v0, v6, v0.t	# 57200304
	th.vredand.vs v18, v16, v10, v0.t	# 57290505
	th.vredand.vs v13, v1, v8	# d7261406
	th.vredand.vs v28, v0, v0, v0.t	# 572e0004
	th.vredmax.vs v2, v14, v0, v0.t	# 5721e01c
	th.vredmax.vs v26, v22, v26, v0.t	# 572d6d1d
	th.vredmax.vs v0, v2, v0	# 5720201e
	th.vredmax.vs v0, v1, v0	# 5720101e
	th.vredmaxu.vs v8, v23, v14	# 5724771b
	th.vredmaxu.vs v9, v2, v0	# d724201a
	th.vredmaxu.vs v6, v6, v16	# 5723681a
	th.vredmaxu.vs v8, v10, v18	# 5724a91a
	th.vredmin.vs v10, v14, v27	# 57a5ed16
	th.vredmin.vs v8, v14, v24, v0.t	# 5724ec14
	th.vredmin.vs v0, v2, v8, v0.t	# 57202414
	th.vredmin.vs v0, v0, v16	# 57200816
	th.vredminu.vs v20, v8, v10, v0.t	# 572a8510
	th.vredminu.vs v29, v24, v16, v0.t	# d72e8811
	th.vredminu.vs v15, v0, v28, v0.t	# d7270e10
	th.vredminu.vs v23, v9, v2	# d72b9112
	th.vredor.vs v15, v15, v28, v0.t	# d727fe08
	th.vredor.vs v0, v8, v0, v0.t	# 57208008
	th.vredor.vs v9, v10, v0	# d724a00a
	th.vredor.vs v5, v2, v18, v0.t	# d7222908
	th.vredsum.vs v3, v2, v0	# d7212002
	th.vredsum.vs v8, v2, v11	# 57a42502
	th.vredsum.vs v15, v13, v2	# d727d102
	th.vredsum.vs v31, v10, v2, v0.t	# d72fa100
	th.vredxor.vs v13, v0, v2, v0.t	# d726010c
	th.vredxor.vs v19, v1, v19	# d7a9190e
	th.vredxor.vs v10, v12, v29, v0.t	# 57a5ce0c
	th.vredxor.vs v19, v2, v0	# d729200e
	th.vrem.vv v0, v0, v14	# 5720078e
	th.vrem.vv v2, v16, v7, v0.t	# 57a1038d
	th.vrem.vv v2, v2, v26	# 57212d8e
	th.vrem.vv v8, v21, v16	# 5724588f
	th.vrem.vx v13, v2, zero	# d766208e
	th.vrem.vx v14, v2, t5	# 57672f8e
	th.vrem.vx v23, v13, a5	# d7ebd78e
	th.vrem.vx v2, v20, a6	# 5761488f
	th.vremu.vv v18, v11, v14, v0.t	# 5729b788
	th.vremu.vv v15, v15, v20, v0.t	# d727fa88
	th.vremu.vv v2, v0, v28, v0.t	# 57210e88
	th.vremu.vv v4, v2, v19, v0.t	# 57a22988
	th.vremu.vx v0, v0, s8	# 57600c8a
	th.vremu.vx v8, v24, sp	# 5764818b
	th.vremu.vx v2, v2, s1, v0.t	# 57e12488
	th.vremu.vx v18, v10, s0	# 5769a48a
	th.vrgather.vi v0, v2, 7, v0.t	# 57b02330
	th.vrgather.vi v11, v0, 0	# d7350032
	th.vrgather.vi v12, v16, 0	# 57360033
	th.vrgather.vi v26, v14, 24, v0.t	# 573dec30
	th.vrgather.vv v2, v2, v28, v0.t	# 57012e30
	th.vrgather.vv v0, v2, v2	# 57002132
	th.vrgather.vv v4, v0, v4, v0.t	# 57020230
	th.vrgather.vv v16, v16, v2, v0.t	# 57080131
	th.vrgather.vx v0, v31, a3, v0.t	# 57c0f631
	th.vrgather.vx v31, v2, t6, v0.t	# d7cf2f30
	th.vrgather.vx v0, v0, zero, v0.t	# 57400030
	th.vrgather.vx v24, v20, sp	# 574c4133
	th.vrsub.vi v0, v0, 4	# 5730020e
	th.vrsub.vi v0, v2, -11, v0.t	# 57b02a0c
	th.vrsub.vi v29, v6, 4	# d73e620e
	th.vrsub.vi v13, v0, -16, v0.t	# d736080c
	th.vrsub.vx v10, v11, a6	# 5745b80e
	th.vrsub.vx v0, v0, s11, v0.t	# 57c00d0c
	th.vrsub.vx v0, v10, t1	# 5740a30e
	th.vrsub.vx v2, v22, a4, v0.t	# 5741670d
	th.vsadd.vi v0, v28, 7	# 57b0c387
	th.vsadd.vi v8, v8, 14, v0.t	# 57348784
	th.vsadd.vi v12, v18, 0	# 57362087
	th.vsadd.vi v16, v15, -10, v0.t	# 5738fb84
	th.vsadd.vv v25, v0, v31	# d78c0f86
	th.vsadd.vv v12, v16, v8	# 57060487
	th.vsadd.vv v7, v7, v7, v0.t	# d7837384
	th.vsadd.vv v30, v2, v2	# 570f2186
	th.vsadd.vx v10, v14, a6, v0.t	# 5745e884
	th.vsadd.vx v0, v0, zero	# 57400086
	th.vsadd.vx v15, v0, s8	# d7470c86
	th.vsadd.vx v13, v23, t4	# d7c67e87
	th.vsaddu.vi v31, v15, -16, v0.t	# d73ff880
	th.vsaddu.vi v14, v31, -11	# 57b7fa83
	th.vsaddu.vi v0, v15, 15, v0.t	# 57b0f780
	th.vsaddu.vi v31, v31, 15	# d7bff783
	th.vsaddu.vv v2, v22, v15, v0.t	# 57816781
	th.vsaddu.vv v2, v12, v2	# 5701c182
	th.vsaddu.vv v2, v5, v5	# 57815282
	th.vsaddu.vv v2, v9, v28, v0.t	# 57019e80
	th.vsaddu.vx v18, v3, a3	# 57c93682
	th.vsaddu.vx v10, v2, sp, v0.t	# 57452180
	th.vsaddu.vx v26, v21, sp, v0.t	# 574d5181
	th.vsaddu.vx v28, v28, zero	# 574ec083
	th.vsb.v v2, 0(a3)	# 27810602
	th.vsb.v v9, 0(zero)	# a7040002
	th.vsb.v v20, 0(t4), v0.t	# 278a0e00
	th.vsb.v v4, 0(s8), v0.t	# 27020c00
	th.vsbc.vvm v21, v4, v0, v0	# d70a404a
	th.vsbc.vvm v17, v28, v15, v0	# d788c74b
	th.vsbc.vvm v0, v20, v0, v0	# 5700404b
	th.vsbc.vvm v5, v13, v15, v0	# d782d74a
	th.vsbc.vxm v14, v26, sp, v0	# 5747a14b
	th.vsbc.vxm v6, v7, a6, v0	# 5743784a
	th.vsbc.vxm v11, v20, s4, v0	# d7454a4b
	th.vsbc.vxm v0, v0, zero, v0	# 5740004a
	th.vse.v v0, 0(s5), v0.t	# 27f00a00
	th.vse.v v14, 0(s1), v0.t	# 27f70400
	th.vse.v v2, 0(s6), v0.t	# 27710b00
	th.vse.v v4, 0(s1)	# 27f20402
	th.vsetvl s0, sp, a3	# 5774d180
	th.vsetvl sp, s3, s0	# 57f18980
	th.vsetvl a2, sp, sp	# 57762180
	th.vsetvl zero, tp, a6	# 57700281
	th.vsetvli sp, zero, 117	# 57715007
	th.vsetvli a2, s2, 17	# 57761901
	th.vsetvli s8, zero, e16, m2, d8	# 577c5006
	th.vsetvli sp, s9, e8, m2, d4	# 57f11c04
	th.vsh.v v14, 0(ra), v0.t	# 27d70000
	th.vsh.v v26, 0(zero)	# 275d0002
	th.vsh.v v1, 0(ra), v0.t	# a7d00000
	th.vsh.v v9, 0(a4), v0.t	# a7540700
	th.vslide1down.vx v12, v2, a2, v0.t	# 5766263c
	th.vslide1down.vx v11, v2, s8, v0.t	# d7652c3c
	th.vslide1down.vx v24, v14, s2, v0.t	# 576ce93c
	th.vslide1down.vx v22, v12, zero	# 576bc03e
	th.vslide1up.vx v6, v15, zero, v0.t	# 5763f038
	th.vslide1up.vx v10, v8, s2, v0.t	# 57658938
	th.vslide1up.vx v0, v29, s0, v0.t	# 5760d439
	th.vslide1up.vx v0, v4, s8, v0.t	# 57604c38
	th.vslidedown.vi v30, v30, 30	# 573fef3f
	th.vslidedown.vi v0, v15, 0, v0.t	# 5730f03c
	th.vslidedown.vi v24, v15, 27, v0.t	# 57bcfd3c
	th.vslidedown.vi v0, v23, 0, v0.t	# 5730703d
	th.vslidedown.vx v23, v26, ra	# d7cba03f
	th.vslidedown.vx v7, v0, a5	# d7c3073e
	th.vslidedown.vx v29, v15, sp, v0.t	# d74ef13c
	th.vslidedown.vx v0, v2, a0, v0.t	# 5740253c
	th.vslideup.vi v23, v30, 21	# d7bbea3b
	th.vslideup.vi v27, v27, 10, v0.t	# d73db539
	th.vslideup.vi v7, v22, 31	# d7b36f3b
	th.vslideup.vi v0, v8, 31, v0.t	# 57b08f38
	th.vslideup.vx v31, v31, zero, v0.t	# d74ff039
	th.vslideup.vx v24, v12, s11, v0.t	# 57cccd38
	th.vslideup.vx v17, v3, gp, v0.t	# d7c83138
	th.vslideup.vx v8, v14, s0	# 5744e43a
	th.vsll.vi v26, v19, 16	# 573d3897
	th.vsll.vi v21, v2, 4	# d73a2296
	th.vsll.vi v10, v10, 0, v0.t	# 5735a094
	th.vsll.vi v8, v21, 0	# 57345097
	th.vsll.vv v4, v4, v8, v0.t	# 57024494
	th.vsll.vv v19, v22, v11, v0.t	# d7896595
	th.vsll.vv v29, v9, v0, v0.t	# d70e9094
	th.vsll.vv v10, v2, v17, v0.t	# 57852894
	th.vsll.vx v29, v0, zero	# d74e0096
	th.vsll.vx v31, v1, s2, v0.t	# d74f1994
	th.vsll.vx v30, v5, s5, v0.t	# 57cf5a94
	th.vsll.vx v30, v10, tp, v0.t	# 574fa294
	th.vsmul.vv v14, v0, v22, v0.t	# 57070b9c
	th.vsmul.vv v4, v15, v1	# 5782f09e
	th.vsmul.vv v27, v16, v27	# d78d0d9f
	th.vsmul.vv v16, v15, v15, v0.t	# 5788f79c
	th.vsmul.vx v2, v8, sp, v0.t	# 5741819c
	th.vsmul.vx v7, v2, sp	# d743219e
	th.vsmul.vx v2, v2, s0, v0.t	# 5741249c
	th.vsmul.vx v16, v29, zero	# 5748d09f
	th.vsra.vi v0, v2, 0	# 573020a6
	th.vsra.vi v2, v8, 0, v0.t	# 573180a4
	th.vsra.vi v2, v9, 19, v0.t	# 57b199a4
	th.vsra.vi v0, v29, 0	# 5730d0a7
	th.vsra.vv v0, v16, v14, v0.t	# 570007a5
	th.vsra.vv v2, v16, v0	# 570100a7
	th.vsra.vv v15, v2, v23	# d7872ba6
	th.vsra.vv v0, v2, v2, v0.t	# 570021a4
	th.vsra.vx v10, v7, t3	# 57457ea6
	th.vsra.vx v8, v0, sp	# 574401a6
	th.vsra.vx v16, v8, a0	# 574885a6
	th.vsra.vx v19, v0, zero, v0.t	# d74900a4
	th.vsrl.vi v0, v17, 0, v0.t	# 573010a1
	th.vsrl.vi v9, v12, 5, v0.t	# d7b4c2a0
	th.vsrl.vi v7, v0, 19	# d7b309a2
	th.vsrl.vi v2, v0, 31, v0.t	# 57b10fa0
	th.vsrl.vv v1, v11, v8, v0.t	# d700b4a0
	th.vsrl.vv v8, v2, v26, v0.t	# 57042da0
	th.vsrl.vv v19, v0, v19, v0.t	# d78909a0
	th.vsrl.vv v13, v15, v8, v0.t	# d706f4a0
	th.vsrl.vx v16, v19, s0, v0.t	# 574834a1
	th.vsrl.vx v2, v2, a1	# 57c125a2
	th.vsrl.vx v26, v4, sp, v0.t	# 574d41a0
	th.vsrl.vx v5, v5, a1	# d7c255a2
	th.vssb.v v0, 0(s0), s6, v0.t	# 27006409
	th.vssb.v v26, 0(a4), a1, v0.t	# 270db708
	th.vssb.v v8, 0(t2), zero	# 2784030a
	th.vssb.v v24, 0(s10), a0, v0.t	# 270cad08
	th.vsse.v v26, 0(a1), a5, v0.t	# 27fdf508
	th.vsse.v v25, 0(t1), zero	# a77c030a
	th.vsse.v v16, 0(a4), t3	# 2778c70b
	th.vsse.v v0, 0(t6), a6	# 27f00f0b
	th.vsseg2b.v v10, 0(a2)	# 27050622
	th.vsseg2b.v v0, 0(zero)	# 27000022
	th.vsseg2b.v v8, 0(sp), v0.t	# 27040120
	th.vsseg2b.v v1, 0(a2), v0.t	# a7000620
	th.vsseg2e.v v30, 0(sp)	# 277f0122
	th.vsseg2e.v v5, 0(s11), v0.t	# a7f20d20
	th.vsseg2e.v v8, 0(zero)	# 27740022
	th.vsseg2e.v v11, 0(s2), v0.t	# a7750920
	th.vsseg2h.v v2, 0(s9), v0.t	# 27d10c20
	th.vsseg2h.v v5, 0(t0)	# a7d20222
	th.vsseg2h.v v0, 0(a3)	# 27d00622
	th.vsseg2h.v v0, 0(s0), v0.t	# 27500420
	th.vsseg2w.v v2, 0(zero), v0.t	# 27610020
	th.vsseg2w.v v30, 0(a5)	# 27ef0722
	th.vsseg2w.v v0, 0(zero)	# 27600022
	th.vsseg2w.v v25, 0(sp), v0.t	# a76c0120
	th.vsseg3b.v v15, 0(t5), v0.t	# a7070f40
	th.vsseg3b.v v16, 0(s0)	# 27080442
	th.vsseg3b.v v8, 0(s0), v0.t	# 27040440
	th.vsseg3b.v v0, 0(zero)	# 27000042
	th.vsseg3e.v v16, 0(a5), v0.t	# 27f80740
	th.vsseg3e.v v0, 0(s8), v0.t	# 27700c40
	th.vsseg3e.v v30, 0(s2)	# 277f0942
	th.vsseg3e.v v23, 0(ra)	# a7fb0042
	th.vsseg3h.v v8, 0(s6)	# 27540b42
	th.vsseg3h.v v31, 0(s2)	# a75f0942
	th.vsseg3h.v v31, 0(zero), v0.t	# a75f0040
	th.vsseg3h.v v8, 0(sp), v0.t	# 27540140
	th.vsseg3w.v v3, 0(gp)	# a7e10142
	th.vsseg3w.v v6, 0(t2), v0.t	# 27e30340
	th.vsseg3w.v v2, 0(t6)	# 27e10f42
	th.vsseg3w.v v8, 0(zero), v0.t	# 27640040
	th.vsseg4b.v v11, 0(s8), v0.t	# a7050c60
	th.vsseg4b.v v2, 0(s0), v0.t	# 27010460
	th.vsseg4b.v v20, 0(s0), v0.t	# 270a0460
	th.vsseg4b.v v16, 0(s8), v0.t	# 27080c60
	th.vsseg4e.v v5, 0(s6)	# a7720b62
	th.vsseg4e.v v16, 0(zero), v0.t	# 27780060
	th.vsseg4e.v v6, 0(zero)	# 27730062
	th.vsseg4e.v v0, 0(t6)	# 27f00f62
	th.vsseg4h.v v17, 0(zero)	# a7580062
	th.vsseg4h.v v21, 0(zero)	# a75a0062
	th.vsseg4h.v v30, 0(s1), v0.t	# 27df0460
	th.vsseg4h.v v14, 0(tp), v0.t	# 27570260
	th.vsseg4w.v v12, 0(a5)	# 27e60762
	th.vsseg4w.v v16, 0(a2)	# 27680662
	th.vsseg4w.v v4, 0(s10)	# 27620d62
	th.vsseg4w.v v8, 0(sp), v0.t	# 27640160
	th.vsseg5b.v v0, 0(zero)	# 27000082
	th.vsseg5b.v v12, 0(s0), v0.t	# 27060480
	th.vsseg5b.v v2, 0(sp)	# 27010182
	th.vsseg5b.v v17, 0(s7)	# a7880b82
	th.vsseg5e.v v0, 0(zero), v0.t	# 27700080
	th.vsseg5e.v v0, 0(t1), v0.t	# 27700380
	th.vsseg5e.v v0, 0(s9), v0.t	# 27f00c80
	th.vsseg5e.v v2, 0(a6)	# 27710882
	th.vsseg5h.v v23, 0(gp)	# a7db0182
	th.vsseg5h.v v12, 0(tp)	# 27560282
	th.vsseg5h.v v16, 0(a6)	# 27580882
	th.vsseg5h.v v1, 0(zero)	# a7500082
	th.vsseg5w.v v2, 0(a3)	# 27e10682
	th.vsseg5w.v v0, 0(a6), v0.t	# 27600880
	th.vsseg5w.v v0, 0(s2), v0.t	# 27600980
	th.vsseg5w.v v19, 0(s0), v0.t	# a7690480
	th.vsseg6b.v v13, 0(zero), v0.t	# a70600a0
	th.vsseg6b.v v0, 0(a6)	# 270008a2
	th.vsseg6b.v v21, 0(a6)	# a70a08a2
	th.vsseg6b.v v5, 0(sp)	# a70201a2
	th.vsseg6e.v v17, 0(a3), v0.t	# a7f806a0
	th.vsseg6e.v v31, 0(t5), v0.t	# a77f0fa0
	th.vsseg6e.v v16, 0(sp), v0.t	# 277801a0
	th.vsseg6e.v v29, 0(t6)	# a7fe0fa2
	th.vsseg6h.v v0, 0(s1)	# 27d004a2
	th.vsseg6h.v v20, 0(sp), v0.t	# 275a01a0
	th.vsseg6h.v v16, 0(s6), v0.t	# 27580ba0
	th.vsseg6h.v v12, 0(a2), v0.t	# 275606a0
	th.vsseg6w.v v10, 0(zero)	# 276500a2
	th.vsseg6w.v v15, 0(a3)	# a7e706a2
	th.vsseg6w.v v7, 0(zero)	# a76300a2
	th.vsseg6w.v v10, 0(a7)	# 27e508a2
	th.vsseg7b.v v9, 0(a6), v0.t	# a70408c0
	th.vsseg7b.v v16, 0(zero), v0.t	# 270800c0
	th.vsseg7b.v v11, 0(t6), v0.t	# a7850fc0
	th.vsseg7b.v v29, 0(zero)	# a70e00c2
	th.vsseg7e.v v2, 0(zero)	# 277100c2
	th.vsseg7e.v v22, 0(zero)	# 277b00c2
	th.vsseg7e.v v22, 0(s8), v0.t	# 277b0cc0
	th.vsseg7e.v v11, 0(s1), v0.t	# a7f504c0
	th.vsseg7h.v v19, 0(zero), v0.t	# a75900c0
	th.vsseg7h.v v5, 0(t0)	# a7d202c2
	th.vsseg7h.v v7, 0(ra), v0.t	# a7d300c0
	th.vsseg7h.v v0, 0(zero), v0.t	# 275000c0
	th.vsseg7w.v v8, 0(sp), v0.t	# 276401c0
	th.vsseg7w.v v0, 0(zero)	# 276000c2
	th.vsseg7w.v v0, 0(sp)	# 276001c2
	th.vsseg7w.v v20, 0(s4), v0.t	# 276a0ac0
	th.vsseg8b.v v28, 0(t1)	# 270e03e2
	th.vsseg8b.v v18, 0(zero)	# 270900e2
	th.vsseg8b.v v14, 0(s2)	# 270709e2
	th.vsseg8b.v v2, 0(gp)	# 278101e2
	th.vsseg8e.v v24, 0(s0), v0.t	# 277c04e0
	th.vsseg8e.v v13, 0(zero)	# a77600e2
	th.vsseg8e.v v2, 0(a1)	# 27f105e2
	th.vsseg8e.v v18, 0(s2), v0.t	# 277909e0
	th.vsseg8h.v v2, 0(a0), v0.t	# 275105e0
	th.vsseg8h.v v8, 0(s8)	# 27540ce2
	th.vsseg8h.v v17, 0(s0)	# a75804e2
	th.vsseg8h.v v2, 0(a7)	# 27d108e2
	th.vsseg8w.v v0, 0(zero)	# 276000e2
	th.vsseg8w.v v7, 0(sp)	# a76301e2
	th.vsseg8w.v v10, 0(sp), v0.t	# 276501e0
	th.vsseg8w.v v2, 0(s1), v0.t	# 27e104e0
	th.vssh.v v24, 0(sp), zero	# 275c010a
	th.vssh.v v16, 0(sp), zero, v0.t	# 27580108
	th.vssh.v v27, 0(t5), a4, v0.t	# a75def08
	th.vssh.v v31, 0(t6), a7, v0.t	# a7df1f09
	th.vssra.vi v1, v12, 3, v0.t	# d7b0c1ac
	th.vssra.vi v12, v2, 3	# 57b621ae
	th.vssra.vi v8, v21, 31, v0.t	# 57b45fad
	th.vssra.vi v3, v2, 6, v0.t	# d73123ac
	th.vssra.vv v13, v7, v14	# d70677ae
	th.vssra.vv v2, v28, v28, v0.t	# 5701cead
	th.vssra.vv v17, v0, v22	# d7080bae
	th.vssra.vv v9, v15, v16, v0.t	# d704f8ac
	th.vssra.vx v8, v15, t5, v0.t	# 5744ffac
	th.vssra.vx v14, v8, tp	# 574782ae
	th.vssra.vx v11, v28, zero, v0.t	# d745c0ad
	th.vssra.vx v7, v20, t2, v0.t	# d7c343ad
	th.vssrl.vi v2, v15, 20	# 5731faaa
	th.vssrl.vi v2, v24, 24	# 57318cab
	th.vssrl.vi v26, v21, 10	# 573d55ab
	th.vssrl.vi v15, v0, 0, v0.t	# d73700a8
	th.vssrl.vv v24, v24, v2	# 570c81ab
	th.vssrl.vv v4, v15, v2, v0.t	# 5702f1a8
	th.vssrl.vv v10, v14, v3	# 5785e1aa
	th.vssrl.vv v2, v8, v0	# 570180aa
	th.vssrl.vx v16, v20, zero, v0.t	# 574840a9
	th.vssrl.vx v0, v2, a1, v0.t	# 57c025a8
	th.vssrl.vx v12, v14, s0, v0.t	# 5746e4a8
	th.vssrl.vx v16, v5, s1, v0.t	# 57c854a8
	th.vssseg2b.v v24, 0(s8), zero, v0.t	# 270c0c28
	th.vssseg2b.v v10, 0(s8), s0, v0.t	# 27058c28
	th.vssseg2b.v v23, 0(s3), zero	# a78b092a
	th.vssseg2b.v v15, 0(s8), a3	# a707dc2a
	th.vssseg2e.v v16, 0(a6), t4, v0.t	# 2778d829
	th.vssseg2e.v v8, 0(a0), a1, v0.t	# 2774b528
	th.vssseg2e.v v0, 0(a1), sp, v0.t	# 27f02528
	th.vssseg2e.v v2, 0(t4), a2, v0.t	# 27f1ce28
	th.vssseg2h.v v2, 0(t0), sp	# 27d1222a
	th.vssseg2h.v v23, 0(sp), zero, v0.t	# a75b0128
	th.vssseg2h.v v20, 0(sp), s1	# 275a912a
	th.vssseg2h.v v17, 0(a7), t1, v0.t	# a7d86828
	th.vssseg2w.v v10, 0(zero), tp, v0.t	# 27654028
	th.vssseg2w.v v5, 0(zero), zero, v0.t	# a7620028
	th.vssseg2w.v v2, 0(a0), s8	# 2761852b
	th.vssseg2w.v v19, 0(t0), t4, v0.t	# a7e9d229
	th.vssseg3b.v v11, 0(s4), sp, v0.t	# a7052a48
	th.vssseg3b.v v10, 0(a0), sp, v0.t	# 27052548
	th.vssseg3b.v v9, 0(zero), a6, v0.t	# a7040049
	th.vssseg3b.v v10, 0(sp), ra	# 2705114a
	th.vssseg3e.v v17, 0(zero), zero, v0.t	# a7780048
	th.vssseg3e.v v16, 0(s11), a4	# 27f8ed4a
	th.vssseg3e.v v17, 0(gp), a7	# a7f8114b
	th.vssseg3e.v v6, 0(s8), s0	# 27738c4a
	th.vssseg3h.v v2, 0(zero), a5, v0.t	# 2751f048
	th.vssseg3h.v v31, 0(s1), s9	# a7df944b
	th.vssseg3h.v v25, 0(s9), sp, v0.t	# a7dc2c48
	th.vssseg3h.v v10, 0(gp), a5, v0.t	# 27d5f148
	th.vssseg3w.v v14, 0(sp), gp, v0.t	# 27673148
	th.vssseg3w.v v10, 0(t4), t5, v0.t	# 27e5ee49
	th.vssseg3w.v v13, 0(sp), s4, v0.t	# a7664149
	th.vssseg3w.v v2, 0(s7), s7, v0.t	# 27e17b49
	th.vssseg4b.v v8, 0(sp), t1, v0.t	# 27046168
	th.vssseg4b.v v0, 0(tp), a1, v0.t	# 2700b268
	th.vssseg4b.v v8, 0(s7), sp	# 27842b6a
	th.vssseg4b.v v8, 0(t4), sp, v0.t	# 27842e68
	th.vssseg4e.v v0, 0(a3), s2, v0.t	# 27f02669
	th.vssseg4e.v v15, 0(sp), a4	# a777e16a
	th.vssseg4e.v v14, 0(a4), s8, v0.t	# 27778769
	th.vssseg4e.v v10, 0(s11), ra, v0.t	# 27f51d68
	th.vssseg4h.v v22, 0(a4), a2	# 275bc76a
	th.vssseg4h.v v15, 0(a0), a0	# a757a56a
	th.vssseg4h.v v24, 0(t6), tp, v0.t	# 27dc4f68
	th.vssseg4h.v v10, 0(s8), a0	# 2755ac6a
	th.vssseg4w.v v21, 0(zero), a6	# a76a006b
	th.vssseg4w.v v27, 0(zero), sp	# a76d206a
	th.vssseg4w.v v16, 0(a6), a6, v0.t	# 27680869
	th.vssseg4w.v v0, 0(s8), zero	# 27600c6a
	th.vssseg5b.v v3, 0(gp), a0, v0.t	# a781a188
	th.vssseg5b.v v11, 0(t1), a5, v0.t	# a705f388
	th.vssseg5b.v v6, 0(a2), s4, v0.t	# 27034689
	th.vssseg5b.v v25, 0(s4), a3, v0.t	# a70cda88
	th.vssseg5e.v v0, 0(zero), tp	# 2770408a
	th.vssseg5e.v v15, 0(s9), ra, v0.t	# a7f71c88
	th.vssseg5e.v v5, 0(s4), sp, v0.t	# a7722a88
	th.vssseg5e.v v0, 0(t3), zero, v0.t	# 27700e88
	th.vssseg5h.v v2, 0(a6), t3	# 2751c88b
	th.vssseg5h.v v15, 0(zero), s8	# a757808b
	th.vssseg5h.v v8, 0(a0), tp	# 2754458a
	th.vssseg5h.v v10, 0(zero), a0, v0.t	# 2755a088
	th.vssseg5w.v v0, 0(s5), sp	# 27e02a8a
	th.vssseg5w.v v8, 0(zero), zero, v0.t	# 27640088
	th.vssseg5w.v v0, 0(a6), zero, v0.t	# 27600888
	th.vssseg5w.v v7, 0(t2), a6, v0.t	# a7e30389
	th.vssseg6b.v v8, 0(zero), sp, v0.t	# 270420a8
	th.vssseg6b.v v18, 0(sp), a3, v0.t	# 2709d1a8
	th.vssseg6b.v v12, 0(a5), a7	# 278617ab
	th.vssseg6b.v v0, 0(s3), s3	# 278039ab
	th.vssseg6e.v v6, 0(a6), s1, v0.t	# 277398a8
	th.vssseg6e.v v15, 0(zero), a5, v0.t	# a777f0a8
	th.vssseg6e.v v27, 0(t0), t0	# a7fd52aa
	th.vssseg6e.v v20, 0(s11), zero	# 27fa0daa
	th.vssseg6h.v v15, 0(sp), a1, v0.t	# a757b1a8
	th.vssseg6h.v v0, 0(a0), sp, v0.t	# 275025a8
	th.vssseg6h.v v5, 0(t2), zero, v0.t	# a7d203a8
	th.vssseg6h.v v0, 0(sp), sp	# 275021aa
	th.vssseg6w.v v16, 0(a3), s10, v0.t	# 27e8a6a9
	th.vssseg6w.v v0, 0(zero), t1, v0.t	# 276060a8
	th.vssseg6w.v v22, 0(s6), sp	# 276b2baa
	th.vssseg6w.v v2, 0(zero), s11, v0.t	# 2761b0a9
	th.vssseg7b.v v2, 0(zero), s7	# 270170cb
	th.vssseg7b.v v2, 0(sp), sp	# 270121ca
	th.vssseg7b.v v2, 0(zero), t0	# 270150ca
	th.vssseg7b.v v5, 0(sp), sp, v0.t	# a70221c8
	th.vssseg7e.v v21, 0(s5), s1	# a7fa9aca
	th.vssseg7e.v v0, 0(sp), a2, v0.t	# 2770c1c8
	th.vssseg7e.v v2, 0(zero), zero, v0.t	# 277100c8
	th.vssseg7e.v v15, 0(sp), s2, v0.t	# a77721c9
	th.vssseg7h.v v30, 0(a7), ra, v0.t	# 27df18c8
	th.vssseg7h.v v10, 0(a1), zero, v0.t	# 27d505c8
	th.vssseg7h.v v2, 0(a0), a6	# 275105cb
	th.vssseg7h.v v2, 0(a3), zero, v0.t	# 27d106c8
	th.vssseg7w.v v0, 0(zero), zero, v0.t	# 276000c8
	th.vssseg7w.v v3, 0(s1), s0, v0.t	# a7e184c8
	th.vssseg7w.v v25, 0(sp), a3, v0.t	# a76cd1c8
	th.vssseg7w.v v0, 0(t4), t4, v0.t	# 27e0dec9
	th.vssseg8b.v v1, 0(a0), zero	# a70005ea
	th.vssseg8b.v v23, 0(s1), s0	# a78b84ea
	th.vssseg8b.v v6, 0(s2), a6, v0.t	# 270309e9
	th.vssseg8b.v v22, 0(s6), s0, v0.t	# 270b8be8
	th.vssseg8e.v v17, 0(zero), s6, v0.t	# a77860e9
	th.vssseg8e.v v15, 0(a1), zero, v0.t	# a7f705e8
	th.vssseg8e.v v21, 0(zero), s5, v0.t	# a77a50e9
	th.vssseg8e.v v2, 0(s5), a6	# 27f10aeb
	th.vssseg8h.v v25, 0(a1), a6, v0.t	# a7dc05e9
	th.vssseg8h.v v16, 0(sp), s0, v0.t	# 275881e8
	th.vssseg8h.v v8, 0(a5), a1, v0.t	# 27d4b7e8
	th.vssseg8h.v v21, 0(zero), zero, v0.t	# a75a00e8
	th.vssseg8w.v v19, 0(s8), s0, v0.t	# a7698ce8
	th.vssseg8w.v v23, 0(zero), sp	# a76b20ea
	th.vssseg8w.v v24, 0(a2), a2	# 276cc6ea
	th.vssseg8w.v v4, 0(s6), s0	# 27628bea
	th.vssub.vv v10, v11, v11, v0.t	# 5785b58c
	th.vssub.vv v10, v10, v2	# 5705a18e
	th.vssub.vv v0, v11, v10	# 5700b58e
	th.vssub.vv v0, v2, v29, v0.t	# 57802e8c
	th.vssub.vx v0, v2, s2, v0.t	# 5740298c
	th.vssub.vx v24, v0, t3, v0.t	# 574c0e8c
	th.vssub.vx v24, v6, zero	# 574c608e
	th.vssub.vx v12, v0, sp	# 5746018e
	th.vssubu.vv v22, v8, v0, v0.t	# 570b8088
	th.vssubu.vv v6, v3, v2, v0.t	# 57033188
	th.vssubu.vv v11, v0, v25, v0.t	# d7850c88
	th.vssubu.vv v2, v15, v2	# 5701f18a
	th.vssubu.vx v10, v16, sp, v0.t	# 57450189
	th.vssubu.vx v1, v0, s6, v0.t	# d7400b88
	th.vssubu.vx v2, v3, a1, v0.t	# 57c13588
	th.vssubu.vx v0, v3, a3, v0.t	# 57c03688
	th.vssw.v v10, 0(sp), s8	# 2765810b
	th.vssw.v v6, 0(t1), t1, v0.t	# 27636308
	th.vssw.v v24, 0(zero), a6	# 276c000b
	th.vssw.v v29, 0(s8), zero, v0.t	# a76e0c08
	th.vsub.vv v27, v24, v18	# d70d890b
	th.vsub.vv v2, v4, v15, v0.t	# 57814708
	th.vsub.vv v0, v19, v2	# 5700310b
	th.vsub.vv v15, v8, v1, v0.t	# d7878008
	th.vsub.vx v15, v22, sp, v0.t	# d7476109
	th.vsub.vx v13, v27, a2	# d746b60b
	th.vsub.vx v0, v0, t2, v0.t	# 57c00308
	th.vsub.vx v7, v8, a4	# d743870a
	th.vsuxb.v v0, 0(zero), v4	# 2700401e
	th.vsuxb.v v2, 0(t6), v8, v0.t	# 27818f1c
	th.vsuxb.v v0, 0(a6), v23	# 2700781f
	th.vsuxb.v v0, 0(zero), v8, v0.t	# 2700801c
	th.vsuxe.v v16, 0(t2), v24	# 27f8831f
	th.vsuxe.v v14, 0(s8), v0, v0.t	# 27770c1c
	th.vsuxe.v v2, 0(a1), v2	# 27f1251e
	th.vsuxe.v v2, 0(s0), v29, v0.t	# 2771d41d
	th.vsuxh.v v2, 0(sp), v2	# 2751211e
	th.vsuxh.v v8, 0(s8), v0	# 27540c1e
	th.vsuxh.v v6, 0(sp), v2, v0.t	# 2753211c
	th.vsuxh.v v8, 0(s0), v0	# 2754041e
	th.vsuxw.v v10, 0(s1), v2	# 27e5241e
	th.vsuxw.v v0, 0(s4), v14, v0.t	# 2760ea1c
	th.vsuxw.v v28, 0(t3), v14	# 276eee1e
	th.vsuxw.v v29, 0(s1), v11	# a7eeb41e
	th.vsw.v v0, 0(sp), v0.t	# 27600100
	th.vsw.v v24, 0(sp), v0.t	# 276c0100
	th.vsw.v v26, 0(s4)	# 276d0a02
	th.vsw.v v0, 0(zero), v0.t	# 27600000
	th.vsxb.v v2, 0(a4), v24, v0.t	# 2701870d
	th.vsxb.v v19, 0(s3), v0, v0.t	# a789090c
	th.vsxb.v v13, 0(zero), v7	# a706700e
	th.vsxb.v v12, 0(a2), v24, v0.t	# 2706860d
	th.vsxe.v v0, 0(s0), v27	# 2770b40f
	th.vsxe.v v21, 0(s9), v2	# a7fa2c0e
	th.vsxe.v v3, 0(zero), v12	# a771c00e
	th.vsxe.v v2, 0(a3), v18	# 27f1260f
	th.vsxh.v v10, 0(a1), v2	# 27d5250e
	th.vsxh.v v0, 0(zero), v8	# 2750800e
	th.vsxh.v v15, 0(sp), v2, v0.t	# a757210c
	th.vsxh.v v30, 0(zero), v8	# 275f800e
	th.vsxseg2b.v v8, 0(s2), v26, v0.t	# 2704a92d
	th.vsxseg2b.v v2, 0(a5), v0	# 2781072e
	th.vsxseg2b.v v15, 0(tp), v10	# a707a22e
	th.vsxseg2b.v v5, 0(tp), v8	# a702822e
	th.vsxseg2e.v v16, 0(zero), v0, v0.t	# 2778002c
	th.vsxseg2e.v v24, 0(a4), v26	# 277ca72f
	th.vsxseg2e.v v3, 0(a2), v0, v0.t	# a771062c
	th.vsxseg2e.v v17, 0(s8), v7, v0.t	# a7787c2c
	th.vsxseg2h.v v0, 0(t3), v13, v0.t	# 2750de2c
	th.vsxseg2h.v v16, 0(s1), v8	# 27d8842e
	th.vsxseg2h.v v16, 0(s4), v11, v0.t	# 2758ba2c
	th.vsxseg2h.v v27, 0(a5), v22, v0.t	# a7dd672d
	th.vsxseg2w.v v27, 0(sp), v5, v0.t	# a76d512c
	th.vsxseg2w.v v15, 0(tp), v8, v0.t	# a767822c
	th.vsxseg2w.v v24, 0(a5), v7	# 27ec772e
	th.vsxseg2w.v v0, 0(zero), v2	# 2760202e
	th.vsxseg3b.v v9, 0(s1), v18	# a784244f
	th.vsxseg3b.v v18, 0(sp), v16	# 2709014f
	th.vsxseg3b.v v1, 0(zero), v9, v0.t	# a700904c
	th.vsxseg3b.v v8, 0(s8), v2, v0.t	# 27042c4c
	th.vsxseg3e.v v0, 0(s0), v18, v0.t	# 2770244d
	th.vsxseg3e.v v0, 0(t4), v29	# 27f0de4f
	th.vsxseg3e.v v25, 0(tp), v16, v0.t	# a77c024d
	th.vsxseg3e.v v20, 0(s8), v2, v0.t	# 277a2c4c
	th.vsxseg3h.v v16, 0(a5), v20, v0.t	# 27d8474d
	th.vsxseg3h.v v16, 0(zero), v5	# 2758504e
	th.vsxseg3h.v v28, 0(zero), v2, v0.t	# 275e204c
	th.vsxseg3h.v v0, 0(a2), v8	# 2750864e
	th.vsxseg3w.v v8, 0(gp), v3, v0.t	# 27e4314c
	th.vsxseg3w.v v9, 0(s0), v10	# a764a44e
	th.vsxseg3w.v v9, 0(ra), v22, v0.t	# a7e4604d
	th.vsxseg3w.v v24, 0(zero), v14	# 276ce04e
	th.vsxseg4b.v v2, 0(a5), v0	# 2781076e
	th.vsxseg4b.v v5, 0(t1), v24, v0.t	# a702836d
	th.vsxseg4b.v v26, 0(zero), v16	# 270d006f
	th.vsxseg4b.v v2, 0(zero), v24, v0.t	# 2701806d
	th.vsxseg4e.v v23, 0(a6), v7	# a77b786e
	th.vsxseg4e.v v14, 0(a4), v0, v0.t	# 2777076c
	th.vsxseg4e.v v0, 0(zero), v0	# 2770006e
	th.vsxseg4e.v v11, 0(a1), v11, v0.t	# a7f5b56c
	th.vsxseg4h.v v15, 0(zero), v12	# a757c06e
	th.vsxseg4h.v v24, 0(s11), v14, v0.t	# 27dced6c
	th.vsxseg4h.v v2, 0(zero), v5	# 2751506e
	th.vsxseg4h.v v8, 0(a4), v0	# 2754076e
	th.vsxseg4w.v v16, 0(s7), v8, v0.t	# 27e88b6c
	th.vsxseg4w.v v9, 0(a0), v16, v0.t	# a764056d
	th.vsxseg4w.v v28, 0(zero), v1, v0.t	# 276e106c
	th.vsxseg4w.v v9, 0(a6), v29, v0.t	# a764d86d
	th.vsxseg5b.v v28, 0(s0), v8, v0.t	# 270e848c
	th.vsxseg5b.v v11, 0(zero), v10, v0.t	# a705a08c
	th.vsxseg5b.v v16, 0(s8), v0	# 27080c8e
	th.vsxseg5b.v v1, 0(ra), v8	# a780808e
	th.vsxseg5e.v v24, 0(s1), v8, v0.t	# 27fc848c
	th.vsxseg5e.v v2, 0(s8), v2	# 27712c8e
	th.vsxseg5e.v v3, 0(s0), v14	# a771e48e
	th.vsxseg5e.v v13, 0(s4), v0, v0.t	# a7760a8c
	th.vsxseg5h.v v14, 0(a4), v14	# 2757e78e
	th.vsxseg5h.v v29, 0(a2), v3	# a75e368e
	th.vsxseg5h.v v2, 0(a2), v0, v0.t	# 2751068c
	th.vsxseg5h.v v4, 0(sp), v13, v0.t	# 2752d18c
	th.vsxseg5w.v v2, 0(sp), v14	# 2761e18e
	th.vsxseg5w.v v0, 0(zero), v13, v0.t	# 2760d08c
	th.vsxseg5w.v v9, 0(s6), v30	# a764eb8f
	th.vsxseg5w.v v17, 0(s0), v17, v0.t	# a768148d
	th.vsxseg6b.v v10, 0(t6), v0, v0.t	# 27850fac
	th.vsxseg6b.v v0, 0(a4), v0, v0.t	# 270007ac
	th.vsxseg6b.v v15, 0(s5), v14	# a787eaae
	th.vsxseg6b.v v5, 0(sp), v8	# a70281ae
	th.vsxseg6e.v v0, 0(zero), v2, v0.t	# 277020ac
	th.vsxseg6e.v v2, 0(t1), v2	# 277123ae
	th.vsxseg6e.v v0, 0(s8), v10	# 2770acae
	th.vsxseg6e.v v12, 0(a2), v12, v0.t	# 2776c6ac
	th.vsxseg6h.v v8, 0(a1), v24	# 27d485af
	th.vsxseg6h.v v5, 0(sp), v4	# a75241ae
	th.vsxseg6h.v v8, 0(s11), v14	# 27d4edae
	th.vsxseg6h.v v0, 0(s2), v10, v0.t	# 2750a9ac
	th.vsxseg6w.v v21, 0(zero), v2, v0.t	# a76a20ac
	th.vsxseg6w.v v6, 0(t1), v5, v0.t	# 276353ac
	th.vsxseg6w.v v8, 0(s0), v30, v0.t	# 2764e4ad
	th.vsxseg6w.v v26, 0(t6), v2	# 27ed2fae
	th.vsxseg7b.v v2, 0(s4), v30	# 2701eacf
	th.vsxseg7b.v v22, 0(zero), v26	# 270ba0cf
	th.vsxseg7b.v v11, 0(a1), v0	# a78505ce
	th.vsxseg7b.v v11, 0(t5), v30	# a705efcf
	th.vsxseg7e.v v12, 0(t4), v14, v0.t	# 27f6eecc
	th.vsxseg7e.v v0, 0(a0), v16	# 277005cf
	th.vsxseg7e.v v24, 0(s2), v23, v0.t	# 277c79cd
	th.vsxseg7e.v v2, 0(t1), v6	# 277163ce
	th.vsxseg7h.v v1, 0(s0), v8, v0.t	# a75084cc
	th.vsxseg7h.v v8, 0(s8), v15, v0.t	# 2754fccc
	th.vsxseg7h.v v15, 0(zero), v2, v0.t	# a75720cc
	th.vsxseg7h.v v29, 0(a1), v13	# a7ded5ce
	th.vsxseg7w.v v2, 0(zero), v9	# 276190ce
	th.vsxseg7w.v v30, 0(sp), v2, v0.t	# 276f21cc
	th.vsxseg7w.v v14, 0(s6), v0, v0.t	# 27670bcc
	th.vsxseg7w.v v11, 0(tp), v0	# a76502ce
	th.vsxseg8b.v v2, 0(s0), v8, v0.t	# 270184ec
	th.vsxseg8b.v v0, 0(zero), v2, v0.t	# 270020ec
	th.vsxseg8b.v v20, 0(sp), v8	# 270a81ee
	th.vsxseg8b.v v0, 0(sp), v18, v0.t	# 270021ed
	th.vsxseg8e.v v11, 0(a2), v10	# a775a6ee
	th.vsxseg8e.v v9, 0(t4), v0, v0.t	# a7f40eec
	th.vsxseg8e.v v15, 0(a5), v5, v0.t	# a7f757ec
	th.vsxseg8e.v v21, 0(s5), v0, v0.t	# a7fa0aec
	th.vsxseg8h.v v6, 0(a0), v8, v0.t	# 275385ec
	th.vsxseg8h.v v8, 0(zero), v11	# 2754b0ee
	th.vsxseg8h.v v8, 0(s8), v24, v0.t	# 27548ced
	th.vsxseg8h.v v27, 0(a4), v2	# a75d27ee
	th.vsxseg8w.v v2, 0(sp), v2	# 276121ee
	th.vsxseg8w.v v23, 0(s7), v24	# a7eb8bef
	th.vsxseg8w.v v2, 0(t4), v13, v0.t	# 27e1deec
	th.vsxseg8w.v v2, 0(t1), v6	# 276163ee
	th.vsxw.v v23, 0(t3), v8	# a76b8e0e
	th.vsxw.v v2, 0(a0), v0, v0.t	# 2761050c
	th.vsxw.v v19, 0(a0), v18, v0.t	# a769250d
	th.vsxw.v v20, 0(s4), v20, v0.t	# 276a4a0d
	th.vwadd.vv v16, v0, v10, v0.t	# 572805c4
	th.vwadd.vv v29, v29, v8, v0.t	# d72ed4c5
	th.vwadd.vv v20, v22, v10	# 572a65c7
	th.vwadd.vv v9, v30, v17	# d7a4e8c7
	th.vwadd.vx v10, v31, s0	# 5765f4c7
	th.vwadd.vx v10, v14, zero, v0.t	# 5765e0c4
	th.vwadd.vx v14, v11, zero, v0.t	# 5767b0c4
	th.vwadd.vx v2, v26, a0, v0.t	# 5761a5c5
	th.vwadd.wv v0, v20, v31, v0.t	# 57a04fd5
	th.vwadd.wv v29, v24, v24	# d72e8cd7
	th.vwadd.wv v22, v9, v24, v0.t	# 572b9cd4
	th.vwadd.wv v8, v12, v2	# 5724c1d6
	th.vwadd.wx v2, v18, gp	# 57e121d7
	th.vwadd.wx v28, v0, sp, v0.t	# 576e01d4
	th.vwadd.wx v24, v0, sp	# 576c01d6
	th.vwadd.wx v17, v2, a0, v0.t	# d76825d4
	th.vwaddu.vv v2, v2, v24	# 57212cc2
	th.vwaddu.vv v2, v2, v24, v0.t	# 57212cc0
	th.vwaddu.vv v16, v2, v0	# 572820c2
	th.vwaddu.vv v9, v11, v31	# d7a4bfc2
	th.vwaddu.vx v30, v30, a4	# 576fe7c3
	th.vwaddu.vx v8, v9, s9	# 57e49cc2
	th.vwaddu.vx v0, v8, gp	# 57e081c2
	th.vwaddu.vx v13, v10, a5, v0.t	# d7e6a7c0
	th.vwaddu.wv v13, v29, v31	# d7a6dfd3
	th.vwaddu.wv v18, v1, v2, v0.t	# 572911d0
	th.vwaddu.wv v0, v12, v13, v0.t	# 57a0c6d0
	th.vwaddu.wv v23, v11, v23, v0.t	# d7abbbd0
	th.vwaddu.wx v4, v4, zero, v0.t	# 576240d0
	th.vwaddu.wx v17, v2, sp	# d76821d2
	th.vwaddu.wx v0, v9, sp, v0.t	# 576091d0
	th.vwaddu.wx v24, v2, s8	# 576c2cd2
	th.vwcvt.x.x.v v0, v2	# 576020c6
	th.vwcvt.x.x.v v23, v0, v0.t	# d76b00c4
	th.vwcvt.x.x.v v15, v0	# d76700c6
	th.vwcvt.x.x.v v8, v3, v0.t	# 576430c4
	th.vwcvtu.x.x.v v18, v2	# 576920c2
	th.vwcvtu.x.x.v v3, v26, v0.t	# d761a0c1
	th.vwcvtu.x.x.v v16, v15	# 5768f0c2
	th.vwcvtu.x.x.v v11, v0	# d76500c2
	th.vwmacc.vv v16, v2, v4, v0.t	# 572841f4
	th.vwmacc.vv v9, v21, v0, v0.t	# d7a40af4
	th.vwmacc.vv v10, v0, v16, v0.t	# 572500f5
	th.vwmacc.vv v2, v0, v8, v0.t	# 572180f4
	th.vwmacc.vx v5, sp, v8	# d76281f6
	th.vwmacc.vx v0, sp, v16, v0.t	# 576001f5
	th.vwmacc.vx v2, t4, v0	# 57e10ef6
	th.vwmacc.vx v17, a6, v28, v0.t	# d768c8f5
	th.vwmaccsu.vv v21, v2, v0	# d72a01fa
	th.vwmaccsu.vv v0, v24, v2	# 57202cfa
	th.vwmaccsu.vv v23, v31, v0, v0.t	# d7ab0ff8
	th.vwmaccsu.vv v2, v24, v2, v0.t	# 57212cf8
	th.vwmaccsu.vx v25, a5, v2	# d7ec27fa
	th.vwmaccsu.vx v1, ra, v2, v0.t	# d7e020f8
	th.vwmaccsu.vx v24, a0, v0	# 576c05fa
	th.vwmaccsu.vx v9, sp, v9	# d76491fa
	th.vwmaccu.vv v29, v15, v16, v0.t	# d7ae07f1
	th.vwmaccu.vv v10, v0, v2, v0.t	# 572520f0
	th.vwmaccu.vv v10, v0, v10, v0.t	# 5725a0f0
	th.vwmaccu.vv v30, v11, v2	# 57af25f2
	th.vwmaccu.vx v11, a0, v0, v0.t	# d76505f0
	th.vwmaccu.vx v8, zero, v23	# 576470f3
	th.vwmaccu.vx v17, a6, v24, v0.t	# d76888f1
	th.vwmaccu.vx v2, s5, v24	# 57e18af3
	th.vwmaccus.vx v31, t1, v2, v0.t	# d76f23fc
	th.vwmaccus.vx v25, a4, v10, v0.t	# d76ca7fc
	th.vwmaccus.vx v0, s4, v0	# 57600afe
	th.vwmaccus.vx v24, zero, v14	# 576ce0fe
	th.vwmul.vv v22, v22, v2	# 572b61ef
	th.vwmul.vv v31, v2, v2	# d72f21ee
	th.vwmul.vv v16, v16, v0	# 572800ef
	th.vwmul.vv v8, v9, v0, v0.t	# 572490ec
	th.vwmul.vx v9, v15, sp	# d764f1ee
	th.vwmul.vx v9, v27, s8	# d764bcef
	th.vwmul.vx v26, v11, zero, v0.t	# 576db0ec
	th.vwmul.vx v25, v9, zero, v0.t	# d76c90ec
	th.vwmulsu.vv v0, v15, v2	# 5720f1ea
	th.vwmulsu.vv v12, v20, v3, v0.t	# 57a641e9
	th.vwmulsu.vv v0, v24, v2, v0.t	# 572081e9
	th.vwmulsu.vv v0, v8, v2, v0.t	# 572081e8
	th.vwmulsu.vx v28, v11, t3	# 576ebeea
	th.vwmulsu.vx v0, v0, zero	# 576000ea
	th.vwmulsu.vx v24, v10, a4, v0.t	# 576ca7e8
	th.vwmulsu.vx v14, v0, zero	# 576700ea
	th.vwmulu.vv v16, v27, v16, v0.t	# 5728b8e1
	th.vwmulu.vv v4, v4, v24	# 57224ce2
	th.vwmulu.vv v0, v15, v28	# 5720fee2
	th.vwmulu.vv v2, v15, v0	# 5721f0e2
	th.vwmulu.vx v13, v16, a2	# d76606e3
	th.vwmulu.vx v31, v15, t6, v0.t	# d7efffe0
	th.vwmulu.vx v0, v24, a2	# 576086e3
	th.vwmulu.vx v5, v2, sp, v0.t	# d76221e0
	th.vwredsum.vs v27, v0, v12	# d70d06c6
	th.vwredsum.vs v17, v0, v27, v0.t	# d7880dc4
	th.vwredsum.vs v28, v14, v4, v0.t	# 570ee2c4
	th.vwredsum.vs v2, v1, v1	# 578110c6
	th.vwredsumu.vs v15, v8, v19, v0.t	# d78789c0
	th.vwredsumu.vs v2, v7, v2	# 570171c2
	th.vwredsumu.vs v9, v11, v24, v0.t	# d704bcc0
	th.vwredsumu.vs v14, v16, v16, v0.t	# 570708c1
	th.vwsmacc.vv v9, v2, v2, v0.t	# d70421f4
	th.vwsmacc.vv v24, v11, v11, v0.t	# 578cb5f4
	th.vwsmacc.vv v9, v9, v2	# d78424f6
	th.vwsmacc.vv v13, v28, v0, v0.t	# d7060ef4
	th.vwsmacc.vx v10, s10, v9	# 57459df6
	th.vwsmacc.vx v0, s2, v26, v0.t	# 5740a9f5
	th.vwsmacc.vx v8, zero, v10	# 5744a0f6
	th.vwsmacc.vx v15, zero, v0, v0.t	# d74700f4
	th.vwsmaccsu.vv v13, v2, v5	# d70651fa
	th.vwsmaccsu.vv v16, v14, v15	# 5708f7fa
	th.vwsmaccsu.vv v23, v30, v26	# d70baffb
	th.vwsmaccsu.vv v16, v26, v0	# 57080dfa
	th.vwsmaccsu.vx v12, a2, v2, v0.t	# 574626f8
	th.vwsmaccsu.vx v2, s8, v24, v0.t	# 57418cf9
	th.vwsmaccsu.vx v0, a4, v0	# 574007fa
	th.vwsmaccsu.vx v14, s1, v25	# 57c794fb
	th.vwsmaccu.vv v3, v0, v6, v0.t	# d70160f0
	th.vwsmaccu.vv v2, v0, v13, v0.t	# 5701d0f0
	th.vwsmaccu.vv v9, v15, v18	# d78427f3
	th.vwsmaccu.vv v11, v9, v3, v0.t	# d78534f0
	th.vwsmaccu.vx v0, s0, v8, v0.t	# 574084f0
	th.vwsmaccu.vx v19, s2, v12, v0.t	# d749c9f0
	th.vwsmaccu.vx v13, a4, v9	# d74697f2
	th.vwsmaccu.vx v0, zero, v8	# 574080f2
	th.vwsmaccus.vx v3, t4, v0	# d7c10efe
	th.vwsmaccus.vx v0, a4, v17	# 574017ff
	th.vwsmaccus.vx v11, s4, v31	# d745faff
	th.vwsmaccus.vx v0, s10, v15	# 5740fdfe
	th.vwsub.vv v2, v2, v8, v0.t	# 572124cc
	th.vwsub.vv v0, v5, v6	# 572053ce
	th.vwsub.vv v0, v24, v23	# 57a08bcf
	th.vwsub.vv v21, v21, v2	# d72a51cf
	th.vwsub.vx v2, v2, a4	# 576127ce
	th.vwsub.vx v11, v9, s1	# d7e594ce
	th.vwsub.vx v0, v3, zero, v0.t	# 576030cc
	th.vwsub.vx v10, v2, s1	# 57e524ce
	th.vwsub.wv v6, v2, v6, v0.t	# 572323dc
	th.vwsub.wv v17, v22, v13	# d7a866df
	th.vwsub.wv v0, v11, v8, v0.t	# 5720b4dc
	th.vwsub.wv v17, v3, v0, v0.t	# d72830dc
	th.vwsub.wx v2, v2, a6, v0.t	# 576128dc
	th.vwsub.wx v0, v8, a4	# 576087de
	th.vwsub.wx v14, v14, sp	# 5767e1de
	th.vwsub.wx v8, v0, zero	# 576400de
	th.vwsubu.vv v9, v8, v2, v0.t	# d72481c8
	th.vwsubu.vv v31, v21, v17	# d7af58cb
	th.vwsubu.vv v26, v26, v12	# 572da6cb
	th.vwsubu.vv v16, v16, v8	# 572804cb
	th.vwsubu.vx v0, v5, s7	# 57e05bca
	th.vwsubu.vx v0, v2, a2, v0.t	# 576026c8
	th.vwsubu.vx v16, v10, sp	# 5768a1ca
	th.vwsubu.vx v0, v2, s0	# 576024ca
	th.vwsubu.wv v0, v14, v0	# 5720e0da
	th.vwsubu.wv v8, v0, v17, v0.t	# 57a408d8
	th.vwsubu.wv v11, v2, v0, v0.t	# d72520d8
	th.vwsubu.wv v2, v12, v24, v0.t	# 5721ccd8
	th.vwsubu.wx v8, v9, sp	# 576491da
	th.vwsubu.wx v12, v2, s3, v0.t	# 57e629d8
	th.vwsubu.wx v2, v11, sp	# 5761b1da
	th.vwsubu.wx v31, v17, zero	# d76f10db
	th.vxor.vi v0, v16, 15, v0.t	# 57b0072d
	th.vxor.vi v14, v0, 15	# 57b7072e
	th.vxor.vi v17, v26, 15, v0.t	# d7b8a72d
	th.vxor.vi v1, v27, 6	# d730b32f
	th.vxor.vv v10, v8, v0, v0.t	# 5705802c
	th.vxor.vv v11, v6, v2	# d705612e
	th.vxor.vv v28, v16, v28, v0.t	# 570e0e2d
	th.vxor.vv v2, v10, v23, v0.t	# 5781ab2c
	th.vxor.vx v7, v11, zero, v0.t	# d743b02c
	th.vxor.vx v4, v22, zero	# 5742602f
	th.vxor.vx v18, v16, s1, v0.t	# 57c9042d
	th.vxor.vx v9, v0, a1	# d7c4052e
